"""The prose in tables and in RDF literals."""

from collections.abc import Iterator
from pathlib import Path

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.terms import folded
from ontokb.files.streams import format_suffix, open_bytes
from ontokb.readers.entry import Entry
from ontokb.readers.language import base
from ontokb.readers.office import check_package

_ALIASES = {"text": ("texto", "testo"), "title": ("título", "titolo")}


def _is_prose(text: str) -> bool:
    return text.count(" ") >= 3 and any(map(str.isalpha, text))


def read_table(entry: Entry) -> Iterator[Document]:
    """A document for each row: the columns asked for, or `text`, or all that hold prose."""
    from ontokb.files.tables import Columns, read_rows

    asked = entry.options.columns
    names = tuple(map(str.lower, asked)) or ("text",)
    others = tuple(name for name in ("id", "title") if name not in names)
    columns = Columns(names, others, _ALIASES, () if asked else ("unnamed",))
    with entry.as_file() as file:
        entry.check_size(file.stat().st_size)
        if format_suffix(entry.name) == ".xlsx":
            check_package(entry, file)
        with open_bytes(file) as stream:
            table = read_rows(stream, columns, Path(entry.name))
    if table.height and table[names[0]].null_count() == table.height and not asked:
        yield from _prose_columns(entry, table["line"].to_list(), table["cells"].to_list())
        return
    for row in table.iter_rows(named=True):
        if row["fault"]:
            raise OntokbError(row["fault"], entry.name, row["line"])
        text = "\n\n".join(row[name] for name in names if row[name])
        yield Document(row["id"] or f"{entry.id}:{row['line']}", text, row["title"])


def _prose_columns(entry: Entry, lines: list[int], rows: list[list[str]]) -> Iterator[Document]:
    def column(place: int) -> list[str]:
        return [row[place] for row in rows if len(row) > place and row[place]]

    widths = [len(row) for row in rows if any(row[1:])]
    if 5 * widths.count(max(set(widths), key=widths.count, default=0)) < 3 * len(rows):
        rows = [[", ".join(filter(None, row))] for row in rows]  # One column, cut at its commas.
    cells = map(column, range(max(map(len, rows))))
    prose = [i for i, texts in enumerate(cells) if 3 * sum(map(_is_prose, texts)) > len(texts)]
    if not prose:
        raise OntokbError("no column holds prose. Name one with --column", entry.name)
    top = next((i for i, row in enumerate(rows) if len(row) > prose[-1] and row[prose[-1]]), 0)
    has_header = not any(map(_is_prose, rows[top]))
    header = [folded(cell) for cell in rows[top]] if has_header else []
    for line, row in list(zip(lines, rows, strict=True))[top + has_header :]:
        named = dict(zip(header, row, strict=False))
        text = "\n\n".join(row[place] for place in prose if len(row) > place and row[place])
        yield Document(named.get("id") or f"{entry.id}:{line}", text, named.get("title") or None)


def read_literals(entry: Entry) -> Iterator[Document]:
    """A document for each literal of four words or more, named after its subject."""
    from ontokb.files.rdf import read_statements

    for batch in read_statements(entry.stream, Path(entry.name)):
        for subject, text, tag in batch.select("subject", "text", "lang").iter_rows():
            if text and _is_prose(text):
                name = entry.id if subject.startswith("_:") else subject
                yield Document(name, text, lang=tag and base(tag))
