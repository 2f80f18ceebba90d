"""RDF."""

from io import BufferedReader
from pathlib import Path

from ontokb.core.errors import OntokbError
from ontokb.triplesets.parts import Part


def read_ontology(stream: BufferedReader, path: Path) -> Part:
    raise OntokbError("RDF cannot be read yet", path)
