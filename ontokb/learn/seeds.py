"""Lists of pairs: reading a user's, and keeping each learned relation's for the classifier."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory
from ontokb.core.terms import LONGEST_TERM, normalised
from ontokb.core.triples import turned
from ontokb.files.sheets import write_table
from ontokb.files.streams import as_text, from_blocks, open_bytes
from ontokb.files.tables import WORKBOOK_MARKS, Columns, read_rows
from ontokb.learn.text import PAIR

MOST_BYTES = 50_000_000
FOLDER = "seeds"
_PAIRS = pl.Schema({"line": pl.UInt32()} | dict.fromkeys((*PAIR, "relation"), pl.String()))
_HEADINGS = {"subject": ("a", "x", "first"), "object": ("b", "y", "second")}
_TWO = Columns(PAIR, ("relation",), _HEADINGS, PAIR)
_THREE = _TWO._replace(unheaded=("subject", "relation", "object"))
_PADDING = " \t\u00a0,;"


def read_pairs(path: Path) -> pl.DataFrame:
    """`subject`, `object` and perhaps a `relation`, from `a:b` lines or from a table."""
    with open_bytes(path) as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise OntokbError(f"a list of pairs may have {MOST_BYTES // 10**6} MB at most", path)
    lines = [] if content.startswith(WORKBOOK_MARKS) else _lines(content, path)
    filled = [line for line in lines if line and not line.startswith("#")]
    if 2 * sum(":" in line and "\t" not in line for line in filled) > len(filled):
        return _checked(_colon_pairs(lines, path), path)
    tables = (read_rows(from_blocks(iter([content])), form, path) for form in (_TWO, _THREE))
    table = min(tables, key=lambda rows: rows["fault"].count())
    for line, fault in table.select("line", "fault").drop_nulls().head(1).rows():
        raise OntokbError(fault, path, line)
    return _checked(table, path)


def given_pairs(pairs: Iterable[Sequence[str]]) -> pl.DataFrame:
    """The same from Python: each is `(subject, object)` or `(subject, relation, object)`."""
    rows = []
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str) or len(pair) not in (2, 3):
            raise OntokbError(f"expected a subject and an object, not {pair!r}")
        # A command line in the wrong encoding brings half characters.
        subject, *relation, object_ = (str(t).encode(errors="replace").decode() for t in pair)
        rows.append((number, subject, object_, relation[0] if relation else None))
    return _checked(pl.DataFrame(rows, _PAIRS, orient="row"), None)


def typed(pairs: pl.DataFrame, relation: str | None, inventory: Inventory) -> pl.DataFrame:
    """With each relation under its edge type. `relation` names the rows that name none."""
    pairs = pairs.with_columns(pl.col("relation").fill_null(pl.lit(relation, pl.String)))
    meanings = {name: inventory.resolve(name) for name in pairs["relation"].drop_nulls().unique()}
    inverse = [name for name, (_, is_turned) in meanings.items() if is_turned]
    pairs = turned(pairs, pl.col("relation").is_in(inverse).fill_null(False))
    return pairs.with_columns(pl.col("relation").replace({n: m[0] for n, m in meanings.items()}))


def keep(seeds: pl.DataFrame, kb_folder: Path, lang: str, relation: str) -> None:
    (kb_folder / FOLDER).mkdir(exist_ok=True)
    write_table([seeds], kb_folder / FOLDER / f"{lang}-{relation}.tsv", PAIR)


def kept(kb_folder: Path, lang: str) -> list[pl.DataFrame]:
    """The seeds that each relation was last learned from."""
    return [
        read_pairs(file).with_columns(relation=pl.lit(file.stem.removeprefix(f"{lang}-")))
        for file in sorted((kb_folder / FOLDER).glob(f"{lang}-[A-Z]*.tsv"))
    ]


def _lines(content: bytes, path: Path) -> list[str]:
    """Without the quotes and empty cells that a spreadsheet puts round a single column."""
    lines = (line.strip(_PADDING + "\n") for line in as_text(BytesIO(content), str(path)))
    return [re.sub(r'^"([^"]*)"$', r"\1", line) for line in lines]


def _colon_pairs(lines: list[str], path: Path) -> pl.DataFrame:
    rows: list[tuple[int, str, str, None]] = []
    for number, line in enumerate(lines, 1):
        terms = [term.strip() for term in line.split(":")]
        is_title = not rows and len(terms) == 1 and lines[number : number + 1] == [""]
        if not line or line.startswith("#") or is_title or (not rows and _TWO.is_header(terms)):
            continue
        if len(terms) != 2:
            cause = "expected two terms with one colon between; start a title or comment with #"
            raise OntokbError(f"{cause}, and use a table for terms that hold a colon", path, number)
        rows.append((number, terms[0], terms[1], None))
    return pl.DataFrame(rows, _PAIRS, orient="row")


def _checked(table: pl.DataFrame, path: Path | None) -> pl.DataFrame:
    table = table.with_columns(normalised(pl.col(PAIR)).fill_null(""))
    faults = {
        "expected two terms, as in aspirin:fever or in two columns": ~pl.col(PAIR).str.contains(
            r"\w"
        ),
        f"a term has over {LONGEST_TERM} characters": pl.col(PAIR).str.len_chars() > LONGEST_TERM,
    }
    for cause, is_faulty in faults.items():
        for line in table.filter(pl.any_horizontal(is_faulty))["line"].head(1):
            raise OntokbError(cause, path, line) if path else OntokbError(f"pair {line}: {cause}")
    if table.is_empty():
        raise OntokbError("there are no pairs; write one a line, as in aspirin:fever", path)
    return table.select(*PAIR, "relation")
