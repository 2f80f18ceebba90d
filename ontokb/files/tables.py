"""CSV, TSV and xlsx tables as people save them: every cell is text, and every row has its line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import NamedTuple

import polars as pl
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ontokb.core.errors import OntokbError, require
from ontokb.core.terms import folded
from ontokb.files.streams import as_text, open_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How xlsx and ods files begin, and xls files."""
FORMULA = r"[=+\-@\t\r]"
"""How a cell begins that a spreadsheet would run. An apostrophe before it keeps it text."""

_SEPARATORS = "\t;,|"
_TOP = 30  # rows in which to look for the header
_SAMPLE = 30_000  # characters by which to choose the separator
_PIECE = 8_000_000  # characters to read at a time
_HEADING = 100  # characters, at most
_QUOTED = r' *"(?:[^"]|"")*" *'
_UNCLOSED = r' *"(?:[^"]|"")*$'
_CELLS, _LINE = pl.col("cells"), pl.col("line")


class Columns(NamedTuple):
    """The columns to read. Case, accents and punctuation do not count in a heading."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = {}
    """Other headings for a column, the best first."""
    unheaded: Sequence[str] = ()
    """Their order in a table with no header. If empty, a header is needed."""

    def find(self, cells: Sequence[str]) -> dict[str, int]:
        """The position of each column that these headings name."""
        headings = [folded(cell[:_HEADING]) for cell in cells]
        names = (*self.required, *self.optional)
        own = [(name, name) for name in names]
        found: dict[str, int] = {}
        for name, alias in own + [(n, alias) for n in names for alias in self.aliases.get(n, ())]:
            if folded(alias) in headings and headings.index(folded(alias)) not in found.values():
                found.setdefault(name, headings.index(folded(alias)))
        return found

    def is_header(self, cells: Sequence[str]) -> bool:
        return self.find(cells).keys() >= set(self.required)


def read_table(path: Path, columns: Columns) -> pl.DataFrame:
    """`line` and each of the columns, null where empty or absent. A malformed row is an error."""
    with open_bytes(path) as stream:
        table = read_rows(stream, columns, path)
    for line, fault in table.select("line", "fault").drop_nulls().head(1).iter_rows():
        raise OntokbError(fault, path, line)
    return table.drop("fault", "cells")


def read_rows(stream: BufferedReader, columns: Columns, path: Path) -> pl.DataFrame:
    """Like `read_table`, but a row has its `cells`, and a malformed one says why in `fault`."""
    if stream.peek().startswith(WORKBOOK_MARKS):
        return _arranged(list(_sheets(stream, path)), columns, path)
    return parse_rows(as_text(stream, str(path)).read(), columns, path)


def parse_rows(text: str, columns: Columns, path: Path) -> pl.DataFrame:
    """`read_rows` for the text of a file."""
    return _arranged([_split(*_with_separator(text, columns))], columns, path)


def read_pieces(
    stream: BufferedReader, columns: Columns, path: Path, check_size: Callable[[int], None]
) -> Iterator[pl.DataFrame]:
    """`read_rows`, some at a time. `check_size` is told how long the row in hand has grown."""
    if stream.peek().startswith(WORKBOOK_MARKS):
        yield read_rows(stream, columns, path)
        return
    file = as_text(stream, str(path))
    text, separator = _with_separator(file.read(_PIECE), columns)
    top, lines = _split("", separator), 0
    while text:
        more = file.read(_PIECE)
        check_size(len(unfinished := more and _last_row(text, separator)))
        if finished := text.removesuffix(unfinished):
            rows = pl.concat([top, _split(finished, separator).with_columns(_LINE + lines)])
            yield _arranged([rows], columns, path).filter(lines < _LINE)
            top, lines = rows.head(_TOP), lines + finished.count("\n")
        text = unfinished + more


def numbered_lines(text: str) -> pl.DataFrame:
    """`line`, from 1, and `text`."""
    return pl.Series("text", [text]).str.split("\n").explode().to_frame().with_row_index("line", 1)


def _with_separator(text: str, columns: Columns) -> tuple[str, str]:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        return text[declared.end() - 1 :], declared[1]
    top = text[:_SAMPLE]
    return text, max(_SEPARATORS, key=lambda each: _fitness(_split(top, each), columns))


def _patterns(separator: str) -> tuple[str, str]:
    """Regular expressions for the separator, and for a cell."""
    end = f"\\x{{{ord(separator):x}}}"
    return end, f"(?:{_QUOTED}|[^{end}\n]*)"


def _last_row(text: str, separator: str) -> str:
    """The text may stop inside a quoted cell."""
    end, whole = _patterns(separator)
    field = f"(?:{_UNCLOSED}|{whole})"
    return str(pl.Series([text]).str.extract_all(f"{field}(?:{end}{field})*(?:\n|$)")[0][-1])


def _split(text: str, separator: str) -> pl.DataFrame:
    """Rows of cells. CSV libraries lose line numbers, and let one stray quote swallow rows."""
    end, field = _patterns(separator)
    table, row = numbered_lines(text), pl.col("text")
    if table["text"].str.contains(f"(^|{end}){_UNCLOSED}").any():  # A cell may span lines.
        rows = pl.Series([text + "\n"]).str.extract_all(f"{field}(?:{end}{field})*\n").explode()
        heights = rows.str.count_matches("\n", literal=True)
        table = pl.DataFrame({"line": heights.cum_sum() - heights + 1, "text": rows.str.head(-1)})
    # Most rows have no quote, padding or apostrophe to undo, and need only be cut.
    space = f"[\\s--{end}]"
    marked = table["text"].str.contains(f"\"|(^|{end})('|{space})|{space}({end}|$)")
    fault = pl.lit(None, pl.String)
    plain = table.filter(~marked).select("line", cells=row.str.split(separator), fault=fault)
    if not marked.any():
        return _filled(plain)

    cell = pl.element()
    cells = (row + "\n").str.extract_all(f"{field}[{end}\n]").list.eval(cell.str.head(-1))
    quoted = cell.str.contains(f"^{_QUOTED}$")
    if separator != "\t":  # Most programs write tab-separated quotes as they are.
        stray = _CELLS.list.eval(cell.str.starts_with('"') & ~quoted).list.any()
        fault = pl.when(stray).then(pl.lit('a quote is not closed; write "" for one in a cell'))
    bare = cell.str.strip_chars(" ").str.slice(1).str.head(-1).str.replace_all('""', '"')
    clean = pl.when(quoted).then(bare).otherwise(cell).str.replace(f"^'('*{FORMULA})", "$1")
    others = table.filter(marked).select("line", cells=cells)
    others = others.select("line", _CELLS.list.eval(clean.str.strip_chars()), fault=fault)
    return _filled(pl.concat([plain, others]).sort("line"))


def _filled(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that hold something, with how many of their cells do."""
    counted = rows.with_columns(filled=_CELLS.list.len() - _CELLS.list.count_matches(""))
    return counted.filter(pl.col("filled") > 0)


def _fitness(rows: pl.DataFrame, columns: Columns) -> tuple[int, float, bool]:
    """How well a separator suits: the headings found, then the rows that have enough cells."""
    top = rows["cells"].head(_TOP).to_list()
    headings = max(
        (len(columns.find(cells)) for cells in top if columns.is_header(cells)), default=0
    )
    split = rows.filter(
        pl.col("filled") >= max(2, len(columns.required)), pl.col("fault").is_null()
    )
    if headings == 1 and all(len(cells) == 1 for cells in top if columns.is_header(cells)):
        return headings, -split.height, False  # One column: whatever cuts no cell is right.
    return headings, round(split.height / max(rows.height, 1), 1), not split.is_empty()


def _sheets(stream: BufferedReader, path: Path) -> Iterator[pl.DataFrame]:
    require("python_calamine", "xlsx", "Reading xlsx")
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(stream.read()))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                cells = [[_shown(value) for value in row] for row in rows]
                table = pl.DataFrame({"cells": cells}, {"cells": pl.List(pl.String)})
                table = table.with_row_index("line", 1)
                yield _filled(table.with_columns(fault=pl.lit(None, pl.String)))
    except CalamineError as error:
        raise OntokbError(f"not a readable xlsx workbook: {error}", path) from None


def _shown(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _arranged(sheets: list[pl.DataFrame], columns: Columns, path: Path) -> pl.DataFrame:
    """Sheets with the header are read; if there is none, those wide enough to be the table."""
    parts = [part for rows in sheets if (part := _headed(rows, columns, path)) is not None]
    if parts:
        return pl.concat(parts)
    if not columns.unheaded:
        raise OntokbError(f"no header names the columns {', '.join(columns.required)}", path)
    wide = [rows for rows in sheets if (rows["filled"] >= len(columns.required)).any()]
    if not wide and all(rows.is_empty() for rows in sheets):
        wide = [_split("", ",")]
    return pl.concat([_unheaded(rows, columns, path) for rows in wide or sheets])


def _headed(rows: pl.DataFrame, columns: Columns, path: Path) -> pl.DataFrame | None:
    for line, cells in rows.select("line", "cells").head(_TOP).iter_rows():
        if columns.is_header(cells):
            found, headings = columns.find(cells), [folded(cell[:_HEADING]) for cell in cells]
            for position in found.values():
                if headings.count(headings[position]) > 1:
                    raise OntokbError(f"two columns are headed '{cells[position]}'", path, line)
            body = rows.filter(line < _LINE)
            if len(found) > 1:  # Files that were joined repeat their header.
                same = (_cell(position).eq_missing(cells[position]) for position in found.values())
                body = body.filter(~pl.all_horizontal(same))
            return _picked(body, found, len(cells), columns)
    return None


def _unheaded(rows: pl.DataFrame, columns: Columns, path: Path) -> pl.DataFrame:
    full = pl.col("filled") >= len(columns.required)
    if rows.select(full.any()).item():
        title = (pl.col("filled") == 1) & (full.cum_sum() == 0) & (_LINE <= _TOP)
        rows = rows.filter(~title | full)
    margin = 0
    while rows.height and rows.select(_cell(margin).is_null().all()).item():
        margin += 1
    last = _cell(margin + len(columns.required) - 1)
    if margin and rows.select(last.str.contains(r"^[\d.,]+$").all()).item():
        margin = 0  # No margin, but a column left empty, and numbers where text should end.
    found = {name: position for position, name in enumerate(columns.unheaded, margin)}
    for line, cells in rows.select("line", "cells").head(1).iter_rows():
        named = columns._replace(aliases={}).find(cells)
        if len(named) > 1 and not named.items() <= found.items():
            missing = [name for name in columns.required if name not in columns.find(cells)]
            raise OntokbError(f"the header has no column {' or '.join(missing)}", path, line)
    return _picked(rows, found, margin + len(found), columns)


def _picked(
    rows: pl.DataFrame, found: dict[str, int], width: int, columns: Columns
) -> pl.DataFrame:
    if len(columns.required) > 1:
        comment = _CELLS.list.first().str.starts_with("#") & (pl.col("filled") == 1)
        rows = rows.filter(~comment)
    beyond = _CELLS.list.slice(width).list.join("") != ""
    too_many = f"more than {width} cells; put quotes round a cell that holds the separator"
    return rows.select(
        "line",
        "cells",
        pl.coalesce("fault", pl.when(beyond).then(pl.lit(too_many))),
        *(
            (_cell(found[name]) if name in found else pl.lit(None, pl.String)).alias(name)
            for name in (*columns.required, *columns.optional)
        ),
    )


def _cell(position: int) -> pl.Expr:
    cell = _CELLS.list.get(position, null_on_oob=True)
    return pl.when(cell != "").then(cell)
