"""Triples to a file that is not RDF, in the format that its extension names."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory
from ontokb.files import tables
from ontokb.files.streams import format_suffix
from ontokb.triplesets.checking import with_defaults
from ontokb.triplesets.graphml import write_graphml
from ontokb.triplesets.papel import write_papel
from ontokb.triplesets.tabular import write_json_lines, write_sheet

SUFFIXES = (*tables.SUFFIXES, ".jsonl", ".txt", ".papel", ".graphml")


def write_triples(batches: Iterable[pl.DataFrame], path: Path, inventory: Inventory) -> int:
    """Write batches of `EDGES` and their `source`, wholly or not at all, and count the triples."""
    suffix = format_suffix(path)
    batches = (with_defaults(batch, "source") for batch in batches)
    if suffix in tables.SUFFIXES:
        return write_sheet(batches, path)
    if suffix == ".jsonl":
        return write_json_lines(batches, path)
    if suffix == ".graphml":
        return write_graphml(batches, path)
    if suffix in (".txt", ".papel"):
        return write_papel(batches, path, inventory)
    raise OntokbError(f"the extension picks the format: use one of {', '.join(SUFFIXES)}", path)
