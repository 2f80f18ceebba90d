"""Writing CSV, TSV and xlsx, so that a spreadsheet shows each cell as it is and runs none."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import polars.selectors as cs
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError
lazy from xlsxwriter.worksheet import Worksheet

from ontokb.core.errors import OntokbError, require
from ontokb.files.output import writing
from ontokb.files.streams import format_suffix
from ontokb.files.tables import FORMULA, SUFFIXES

_SHEET_ROWS = 1_048_576


def write_table(batches: Iterable[pl.DataFrame], path: Path, header: Sequence[str]) -> int:
    """Write these columns of text and numbers, wholly or not at all, and count the rows."""
    suffix = format_suffix(path)
    if suffix not in SUFFIXES:
        raise OntokbError(f"a table's name must end in {', '.join(SUFFIXES)}", path)
    batches = (batch.select(header) for batch in batches)
    if suffix == ".xlsx":
        return _write_workbook(batches, path, header)
    separator, rows = "\t" if suffix == ".tsv" else ",", 0
    with writing(path) as stream:
        stream.write(pl.DataFrame(schema=list(header)).write_csv(separator=separator).encode())
        for batch in batches:
            inert = batch.with_columns(cs.string().str.replace(f"^('*{FORMULA})", "'$1"))
            stream.write(inert.write_csv(include_header=False, separator=separator).encode())
            rows += batch.height
    return rows


def _write_workbook(batches: Iterable[pl.DataFrame], path: Path, header: Sequence[str]) -> int:
    require("xlsxwriter", "xlsx", "Writing xlsx")
    if path.suffix.lower() != ".xlsx":
        raise OntokbError("a workbook is already compressed: end its name in .xlsx", path)

    def new_sheet() -> Worksheet:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 20)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        return sheet

    # Packed in memory, since a zip file that meets a full disk cannot be closed quietly.
    with writing(path) as stream, TemporaryDirectory() as scratch, BytesIO() as packed:
        options = {"constant_memory": True, "tmpdir": scratch, "strings_to_formulas": False}
        book = Workbook(packed, options | {"use_zip64": True, "nan_inf_to_errors": True})
        sheet, count, line = new_sheet(), 0, 0
        for batch in batches:
            for row in batch.iter_rows():
                count, line = count + 1, line + 1
                if line == _SHEET_ROWS:
                    sheet, line = new_sheet(), 1
                for column, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(line, column, value)
                    elif value is not None:
                        sheet.write(line, column, value)
        try:
            book.close()
        except FileCreateError as error:
            raise OntokbError(f"cannot write: {error.args[0].strerror}", path) from None
        stream.write(packed.getbuffer())
    return count
