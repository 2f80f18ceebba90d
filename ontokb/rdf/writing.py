"""A profile in one of RDF's syntaxes, as a file that appears whole or not at all."""

from importlib import import_module
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from ontokb.core.errors import OntokbError
from ontokb.core.vocabulary import PREFIXES
from ontokb.files.output import writing
from ontokb.files.streams import format_suffix, from_blocks
from ontokb.rdf.dataset import Dataset
from ontokb.rdf.statements import Writer
lazy from ontokb.triplesets.writing import SUFFIXES

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}


def is_rdf(path: Path) -> bool:
    """Whether an export's extension names an RDF syntax, or else a triple file."""
    if format_suffix(path) in SYNTAXES:
        return True
    if format_suffix(path) not in SUFFIXES:
        known = " ".join([*SYNTAXES, *SUFFIXES])
        raise OntokbError(f"the extension picks the format. Use one of: {known}", path)
    return False


def write_rdf(data: Dataset, profile: str, path: Path) -> None:
    """Turtle and N-Triples are written directly, and the others converted from Turtle."""
    syntax = SYNTAXES[format_suffix(path)]
    writer = Writer(flat=syntax == RdfFormat.N_TRIPLES, for_xml=syntax == RdfFormat.RDF_XML)
    # Imported by name, so that ontolex does not wait for the SciPy that the others need.
    text = writer.text(import_module(f"ontokb.rdf.{profile}").blocks(data))
    with writing(path) as file:
        if syntax in (RdfFormat.TURTLE, RdfFormat.N_TRIPLES):
            file.writelines(text)
        else:
            statements = parse(from_blocks(text), RdfFormat.TURTLE, lenient=True)
            serialize(statements, file, syntax, prefixes=PREFIXES)
