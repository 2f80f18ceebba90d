"""PAPEL's format: `word RELATION word`, with `_` for a space.

A line may go on with a tab and a count of resources, a confidence, and ` :: ` and a note.
"""

import re
from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path

import polars as pl

from ontokb.core.relations import Inventory
from ontokb.files.output import writing
from ontokb.files.streams import as_text
from ontokb.files.tables import Columns, numbered_lines, parse_rows
from ontokb.triplesets.checking import faulted
from ontokb.triplesets.parts import Part
from ontokb.triplesets.tabular import COLUMNS

LANG = "pt"
_LANG_COMMENT = "# lang: "
_TITLE_LINES = 4
_TEXT = pl.col("text")
_EXPECTED = "expected `word RELATION word` and at most a confidence, with _ for a space in a term"


def read_papel(stream: BufferedReader, path: Path) -> Part:
    text = as_text(stream, str(path)).read()
    rows = numbered_lines(text).with_columns(cells=_TEXT, fault=pl.lit(None, pl.String))
    if re.match(r'.*([,;]\d+|")(\n|$)', text):
        rows = _without_spreadsheet_marks(rows, text, path)
    # What most files lack is looked for once in the whole text, and not in each line.
    if "#" in text:
        rows = _without_comments(rows, text)
    if "::" in text or ";" in text:
        rows = _with_notes(rows)
    spaced = _TEXT.str.replace_all("\t", " ", literal=True)
    if rows["text"].str.contains(r"^\s|\s$|\s\s").any():
        spaced = _TEXT.str.replace_all("[ \t]+", " ").str.strip_chars()
    words = spaced.str.splitn(" ", 6).struct.rename_fields([*COLUMNS.required, "4", "5", "6"])
    rows = rows.with_columns(words.struct.unnest()).filter(pl.col("subject") != "")
    if rows.height and COLUMNS.is_header(rows["text"][0].split()):
        rows = rows.slice(1)
    counted = pl.col("4").cast(pl.UInt32, strict=False) > 0
    counted &= _TEXT.str.contains("\t", literal=True)
    rows = rows.with_columns(counted=counted.fill_null(False)).with_columns(
        resources=pl.when("counted").then("4").cast(pl.Int64),
        confidence=pl.when("counted").then("5").otherwise("4"),
        extra=pl.when("counted").then("6").otherwise("5"),
    )
    wordy = pl.col("confidence").str.contains(r"^\pL")
    rows = faulted(
        rows, pl.col("object").is_null() | pl.col("extra").is_not_null() | wordy, _EXPECTED, "text"
    )
    return Part(_without_title(rows).drop("text", "4", "5", "6", "counted", "extra"))


def _without_spreadsheet_marks(rows: pl.DataFrame, text: str, path: Path) -> pl.DataFrame:
    """A spreadsheet saves the triple as one cell, maybe in quotes, and the count as another."""
    names = ("triple", "count")
    table = parse_rows(text, Columns(names[:1], names[1:], unheaded=names), path)
    counts = table["count"].str.contains(r"^\d+$").all(ignore_nulls=False)
    quoted = all(line[0] == line[-1] == '"' for line in text.split("\n") if line)
    if table["fault"].count() or not (quoted or (counts and table.height > 2)):
        return rows
    joined = pl.concat_str(names, separator="\t", ignore_nulls=True)
    return table.select("line", "fault", text=joined, cells=joined)


def _without_title(rows: pl.DataFrame) -> pl.DataFrame:
    """A title is a few lines of prose with an empty line below."""
    top = rows.head(_TITLE_LINES + 1)
    prose = top["fault"].is_not_null() & ~top["text"].str.contains("_")
    height = (~prose).arg_max() or 0
    is_title = height and top["line"][height] > top["line"][height - 1] + 1
    return rows.slice(height) if is_title else rows


def _without_comments(rows: pl.DataFrame, text: str) -> pl.DataFrame:
    """A comment such as `# lang: en`, or `# lang: en pt`, holds for the lines below it."""
    if re.search(f"^{_LANG_COMMENT}", text, re.MULTILINE):
        tags = _TEXT.str.extract_groups(rf"^{_LANG_COMMENT}(\S+)(?: (\S+))?\s*$").struct
        rows = rows.with_columns(
            subject_lang=tags[0].forward_fill(),
            object_lang=pl.coalesce(tags[1], tags[0]).forward_fill(),
        )
    hashtag = _TEXT.str.contains(r"^#\S+ [A-Z_]{4,} ")
    return rows.filter(~_TEXT.str.starts_with("#") | hashtag)


def _with_notes(rows: pl.DataFrame) -> pl.DataFrame:
    """Before version 3, a tab stood where `::` does."""
    suffix = r"^(\s*\S+\s+\S+\s+\S+(?:\s+\S+){0,2}?)(?:\s+::(.*)|\t([^\t;]*;.*))$"
    found = pl.when(_TEXT.str.contains("::|;")).then(_TEXT).str.extract_groups(suffix).struct
    note = pl.coalesce(found[1], found[2]).str.strip_chars()
    return rows.with_columns(
        text=pl.coalesce(found[0], _TEXT), note=pl.when(note.str.contains("[^;]")).then(note)
    )


def write_papel(batches: Iterable[pl.DataFrame], path: Path, inventory: Inventory) -> int:
    """Each relation is named after the parts of speech of its terms, as PAPEL 3.5 does."""
    by_pos: dict[str, str] = {}
    usual: dict[str, str] = {}
    for relation in inventory.relations.values():
        for pair, (name, *_) in relation.papel.items():
            by_pos[f"{relation.type} {pair}"] = name
            usual.setdefault(relation.type, name)
    nominal = pl.col("subject_pos", "object_pos").replace("PROPN", "NOUN")
    typed = pl.concat_str("relation", pl.concat_str(nominal, separator="-"), separator=" ")
    named = pl.coalesce(
        typed.replace_strict(by_pos, default=None), pl.col("relation").replace(usual)
    )
    count, langs = 0, None
    with writing(path) as stream:
        for batch in batches:
            lines, langs = _lines(batch.with_columns(name=named), langs)
            stream.write(lines.encode())
            count += batch.height
    return count


def _lines(edges: pl.DataFrame, above: str | None) -> tuple[str, str | None]:
    """The text of some edges, given the languages in force above it, and those in force below."""
    subject, target = (pl.col(end).str.replace_all(" ", "_") for end in ("subject", "object"))
    same = pl.col("subject_lang") == pl.col("object_lang")
    both = pl.concat_str("subject_lang", "object_lang", separator=" ")
    langs = pl.when(same).then("subject_lang").otherwise(both)
    lines = edges.select(
        langs=langs,
        text=pl.concat_str(
            pl.when(langs != langs.shift(fill_value=above or LANG)).then(
                _LANG_COMMENT + langs + "\n"
            ),
            # A leading _ is dropped when read, and keeps a term from starting a comment.
            pl.concat_str(subject.str.replace("^#", "_#"), "name", target, separator=" "),
            "\t" + pl.col("resources").cast(pl.String),
            pl.when(pl.col("confidence") < 1).then("\t" + pl.col("confidence").cast(pl.String)),
            " :: " + pl.col("note").str.replace_all(r"[\r\n]+", " "),
            pl.lit("\n"),
            ignore_nulls=True,
        ),
    )
    return lines["text"].str.join().item(), lines["langs"][-1] if lines.height else above
