"""Which files hold triples, and in what format. Content counts for more than the name."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory
from ontokb.files import rdf, tables
from ontokb.files.streams import as_text, format_suffix
from ontokb.triplesets.graphml import read_graphml
from ontokb.triplesets.lmf import read_lmf
from ontokb.triplesets.ontologies import read_ontology
from ontokb.triplesets.papel import read_papel
from ontokb.triplesets.parts import Part
from ontokb.triplesets.princeton import OMW_LINE, SYNSET_LINE, read_omw, read_wndb
from ontokb.triplesets.tabular import COLUMNS, read_json, read_sheet

type Reader = Callable[[BufferedReader, Path], Part]
REJECTS_SUFFIX = ".rejects.tsv"

_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys(tables.SUFFIXES, read_sheet),
    **dict.fromkeys((".jsonl", ".ndjson"), read_json),
    ".papel": read_papel,
    ".graphml": read_graphml,
}
_RELATION_NAME = re.compile(r"[A-Z][A-ZÀ-Ý0-9_-]{2,}")
_SPACED = re.compile(r"\s*\S+ +(\S+) +\S+(\s*$|\s+[\d:\"]|\t\S*;)")
_PROSE = re.compile(r"^(read_?me|leia-?me|leggimi|licen[cs]e)|\.(md|rst|html?)$", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\t;,|]")
_SAMPLE = 200  # lines


def files_in(folder: Path) -> Iterator[Path]:
    """In a fixed order, leaving out hidden files, office programs' locks and ontokb's rejects."""
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden and not path.name.endswith(REJECTS_SUFFIX):
            yield path


def reader_for(
    stream: BufferedReader, path: Path, inventory: Inventory, named: bool
) -> Reader | None:
    """None for a file, such as a read-me, that shows no triples and that the user has not named."""
    suffix, head = format_suffix(path), stream.peek()
    if not named and _PROSE.search(path.name):
        return None  # It may well quote a few lines of the data.
    if head.startswith(tables.WORKBOOK_MARKS):
        return read_sheet if named or suffix in (".xlsx", ".xls", ".ods") else None
    try:
        # Up to the last ASCII byte, lest a character that is cut in two pass for another encoding.
        whole = head[: len(head.rstrip(bytes(range(128, 256))))] if len(head) > 4096 else head
        opening = as_text(BytesIO(whole), str(path)).read()
    except OntokbError:
        if named or suffix in _BY_SUFFIX or suffix in rdf.SYNTAXES:
            raise
        return None
    found = (
        _structured(opening, path, inventory)
        or _by_lines(opening, inventory)
        or _BY_SUFFIX.get(suffix)
    )
    if found or not (named or suffix == ".owl"):
        return found
    if re.match(r"\s*<[?!A-Za-z]", opening):
        raise OntokbError("expected XML to be WN-LMF, GraphML or RDF/XML (not OWL/XML)", path)
    if re.match(r"\s*[\[{]", opening):
        return read_json
    lines = opening.splitlines()[:_SAMPLE]
    separated = sum(len(_SEPARATOR.findall(line)) > 1 for line in lines)
    return read_sheet if 2 * separated >= len(lines) else read_papel


def _structured(opening: str, path: Path, inventory: Inventory) -> Reader | None:
    if format_suffix(path) in tables.SUFFIXES and not OMW_LINE.search(opening):
        return None
    if opening.lstrip().startswith("<"):
        if "<LexicalResource" in opening:
            return read_lmf
        if "<graphml" in opening:
            return read_graphml
    if rdf.syntax(opening, path):
        return partial(read_ontology, inventory=inventory)
    if SYNSET_LINE.search(opening):
        return read_wndb
    if OMW_LINE.search(opening):
        return read_omw
    keys = re.findall(r'"([^"\n]*)"\s*:', opening[:4096])
    if re.match(r"\s*[\[{]", opening) and (COLUMNS.is_header(keys) or opening.startswith('["')):
        return read_json
    return read_json if format_suffix(path) in (".jsonl", ".ndjson") else None


def _by_lines(opening: str, inventory: Inventory) -> Reader | None:
    """PAPEL's format or a table, if a third of the lines have a relation where that would."""

    def is_relation(name: str) -> bool:
        return bool(_RELATION_NAME.fullmatch(name) or inventory.known(name))

    lines = [line for line in opening.split("\n") if line.strip() and line[0] != "#"][:_SAMPLE]
    rows = [[cell.strip('" ') for cell in _SEPARATOR.split(line)] for line in lines]
    tabular = sum(any(map(is_relation, cells[1:-1])) for cells in rows)
    if any(COLUMNS.is_header(cells) for cells in rows[:10]):
        tabular = len(lines)
    spaced = sum(is_relation(found[1]) for found in map(_SPACED.match, lines) if found)
    if not lines or 3 * max(tabular, spaced) < len(lines):
        return None
    return read_papel if spaced >= tabular else read_sheet
