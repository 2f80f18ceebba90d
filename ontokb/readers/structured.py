"""The prose in tables and in RDF literals."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

lazy import polars as pl

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.terms import folded
from ontokb.files.streams import format_suffix, open_bytes
from ontokb.readers.entry import Entry
from ontokb.readers.language import base
from ontokb.readers.office import check_package
lazy from ontokb.files.rdf import read_statements
lazy from ontokb.files.tables import Columns, read_pieces

_ALIASES = {"text": ("texto", "testo"), "title": ("título", "titolo")}


def _is_prose(text: str) -> bool:
    return text.count(" ") >= 3 and any(map(str.isalpha, text))


def read_table(entry: Entry) -> Iterator[Document]:
    """A document for each row: the columns asked for, or `text`, or all that hold prose."""
    asked = entry.options.columns
    names = tuple(map(str.lower, asked)) or ("text",)
    pieces = _pieces(entry, names)
    if (first := next(pieces, None)) is None:
        return
    pieces = chain([first], pieces)
    if first[names[0]].null_count() == first.height and not asked:
        rows = (*piece["line", "cells"].rows() for piece in pieces)
        yield from _prose_columns(entry, first["cells"].to_list(), rows)
        return
    for piece in pieces:
        for row in piece.drop("cells").iter_rows(named=True):
            if row["fault"]:
                raise OntokbError(row["fault"], entry.name, row["line"])
            text = "\n\n".join(row[name] for name in names if row[name])
            yield Document(row["id"] or f"{entry.id}:{row['line']}", text, row["title"])


def _pieces(entry: Entry, names: tuple[str, ...]) -> Iterator[pl.DataFrame]:
    others = tuple(name for name in ("id", "title") if name not in names)
    columns = Columns(names, others, _ALIASES, () if entry.options.columns else ("unnamed",))
    with ExitStack() as stack:
        stream = entry.stream
        if format_suffix(entry.name) == ".xlsx":
            check_package(entry, file := stack.enter_context(entry.as_file()))
            stream = stack.enter_context(open_bytes(file))
        yield from filter(len, read_pieces(stream, columns, Path(entry.name), entry.check_size))


def _prose_columns(
    entry: Entry, sample: list[list[str]], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[Document]:
    """The first rows, `sample`, show which columns hold prose, and whether there is a header."""

    def column(place: int) -> list[str]:
        return [row[place] for row in sample if len(row) > place and row[place]]

    def rejoined(row: list[str]) -> list[str]:
        return [", ".join(filter(None, row))]

    widths = [len(row) for row in sample if any(row[1:])]
    if 5 * widths.count(max(set(widths), key=widths.count, default=0)) < 3 * len(sample):
        # One column, cut at its commas.
        sample, rows = list(map(rejoined, sample)), ((line, rejoined(row)) for line, row in rows)
    cells = map(column, range(max(map(len, sample))))
    prose = [i for i, texts in enumerate(cells) if 3 * sum(map(_is_prose, texts)) > len(texts)]
    if not prose:
        raise OntokbError("no column holds prose. Name one with --column", entry.name)
    top = next((i for i, row in enumerate(sample) if len(row) > prose[-1] and row[prose[-1]]), 0)
    has_header = not any(map(_is_prose, sample[top]))
    header = [folded(cell) for cell in sample[top]] if has_header else []
    for line, row in islice(rows, top + has_header, None):
        named = dict(zip(header, row, strict=False))
        text = "\n\n".join(row[place] for place in prose if len(row) > place and row[place])
        yield Document(named.get("id") or f"{entry.id}:{line}", text, named.get("title") or None)


def read_literals(entry: Entry) -> Iterator[Document]:
    """A document for each literal of four words or more, named after its subject."""
    for batch in read_statements(entry.stream, Path(entry.name)):
        for subject, text, tag in batch.select("subject", "text", "lang").iter_rows():
            if text and _is_prose(text):
                name = entry.id if subject.startswith("_:") else subject
                yield Document(name, text, lang=tag and base(tag))
