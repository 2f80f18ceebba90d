"""Review sheets: drawn at random, and read back as spreadsheets save them."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.relations import Inventory
from ontokb.core.scales import SCALES
from ontokb.core.terms import normalised
from ontokb.core.triples import oriented, turned
from ontokb.files.sheets import write_table
from ontokb.files.tables import Columns, read_table
from ontokb.score.model import STRATUM

_HEADINGS = {scale: f"label 0-{scale}" for scale in SCALES}
_COLUMNS = Columns(
    required=("subject", "relation", "object"),
    optional=(*_HEADINGS.values(), "label", "note", "reviewer", "source", "lang", "id"),
    aliases={"label": ("judgement", "judgment", "grade"), "reviewer": ("judge",)},
)
_TRIPLE = ("subject", "relation", "object")


def draw(edges: pl.DataFrame, size: int, seed: int, skipped: pl.DataFrame) -> pl.DataFrame:
    """Up to `size` edges of each stratum, shuffled. One seed gives every reviewer one order."""
    lots = np.random.default_rng(seed).random((2, edges.height))
    keys = edges.select(*KEY, STRATUM, lot=lots[0], place=lots[1]).with_row_index()
    drawn = keys.join(skipped, KEY, how="anti").filter(
        pl.col("lot").rank("ordinal").over("stratum") <= size
    )
    return edges[drawn.sort("place")["index"]]


def write_sheet(sample: pl.DataFrame, path: Path, scale: int, inventory: Inventory) -> int:
    """No confidence is shown, since it would sway the reviewer."""
    if path.exists():
        raise OntokbError(
            "exists, and may hold judgements. Remove it, or choose another name", path
        )
    readings = [
        f"{subject} ({inventory[name].subject}) → {obj} ({inventory[name].object})"
        for subject, name, obj in sample.select(_TRIPLE).iter_rows()
    ]
    blank = pl.lit(None, pl.String)
    same_language = pl.col("subject_lang") == pl.col("object_lang")
    sheet = sample.select(
        *_TRIPLE,
        blank.alias(_HEADINGS[scale]),
        blank.alias("note"),
        pl.Series("reading", readings, pl.String),
        "sentence",
        "doc",
        "source",
        pl.when(same_language)
        .then("subject_lang")
        .otherwise(pl.format("{}/{}", "subject_lang", "object_lang"))
        .alias("lang"),
        _ids(sample),
        blank.alias(
            " / ".join(f"{label} {meaning}" for label, meaning in enumerate(SCALES[scale]))
        ),
    )
    return write_table([sheet], path, sheet.columns)


def read_sheet(path: Path, scale: int | None) -> pl.DataFrame:
    """The rows that have a label, with their `line` and `scale`."""
    table = read_table(path, _COLUMNS)
    filled = [name for name in (*_HEADINGS.values(), "label") if table[name].count()]
    if len(filled) != 1:
        found = f"labels in both '{filled[0]}' and '{filled[1]}'" if filled else "no labels"
        raise OntokbError(f"has {found}. Expected one filled column such as 'label 0-3'", path)
    rows = table.drop_nulls(filled).with_columns(written=filled[0])
    number = pl.col("written").str.replace(",", ".").cast(pl.Float64, strict=False)
    rows = rows.with_columns(
        label=pl.when(number.is_in([0.0, 1.0, 2.0, 3.0])).then(number).cast(pl.Int64)
    )
    headed = next((top for top, heading in _HEADINGS.items() if heading == filled[0]), None)
    if headed and scale and headed != scale:
        raise OntokbError(
            f"its heading says 0-{headed}, but --scale says 0-{scale}. Change one", path
        )
    scale = scale or headed or (3 if (rows["label"] == 3).any() else None)
    if scale is None:
        raise OntokbError(
            "a 2 is right on one scale and badly cut on the other. Give --scale", path
        )
    for line, written in rows.filter(pl.col("label").fill_null(9) > scale)[
        "line", "written"
    ].rows():
        raise OntokbError(f"expected a label from 0 to {scale}, not {written!r}", path, line)
    return rows.with_columns(scale=scale)


def identified(
    rows: pl.DataFrame, edges_of: Callable[[str], pl.DataFrame], inventory: Inventory, path: Path
) -> pl.DataFrame:
    """The rows with their triples' `KEY`.

    A spreadsheet may turn a term into a date, and a reviewer may correct it, so the id decides. A
    row that still spells its id's triple needs no source, which may have changed meanwhile.
    """
    langs = pl.col("lang").str.split("/").list
    rows = rows.with_columns(
        pl.col("id").str.to_lowercase(), subject_lang=langs.first(), object_lang=langs.last()
    )
    intact = (rows["id"] == _ids(rows)).fill_null(False)
    parts = [rows.filter(intact)]
    for (source,), others in rows.filter(~intact).group_by("source", maintain_order=True):
        if source is None:
            raise OntokbError("the row names no source. Give --source", path, others["line"][0])
        parts.append(_looked_up(others, edges_of(source).select(KEY), inventory, path))
    judged = pl.concat(parts, how="diagonal").sort("line")
    for line, first in (
        judged.with_columns(first=pl.col("line").first().over(*KEY, "reviewer"))
        .filter(pl.col("label") != pl.col("label").first().over(*KEY, "reviewer"))["line", "first"]
        .rows()
    ):
        raise OntokbError(f"line {first} gives the same triple another label", path, line)
    return judged


def _looked_up(
    rows: pl.DataFrame, keys: pl.DataFrame, inventory: Inventory, path: Path
) -> pl.DataFrame:
    by_id = rows.drop(KEY).join(keys.with_columns(_ids(keys)), "id")
    written = rows.join(by_id, "line", how="anti").drop("subject_lang", "object_lang")
    meanings = {name: inventory.meaning(name) for name in written["relation"].drop_nulls()}
    inverse = [name for name, meaning in meanings.items() if meaning and meaning.turned]
    written = turned(written, pl.col("relation").is_in(inverse)).with_columns(
        pl.col("relation").replace({name: m.type for name, m in meanings.items() if m}),
        *(normalised(pl.col(side)) for side in ("subject", "object")),
    )
    by_text = oriented(written, inventory.symmetric).join(keys, _TRIPLE)
    for line, source in (
        written.join(by_text, "line", how="anti").sort("line")["line", "source"].rows()
    ):
        raise OntokbError(
            f"the source '{source}' has no such triple. Mend or remove the row", path, line
        )
    return pl.concat([by_id, by_text], how="diagonal")


def _ids(triples: pl.DataFrame) -> pl.Series:
    """The letter keeps a spreadsheet from taking an id for a number."""
    keys = triples.select(pl.concat_str(KEY, separator="\t").fill_null("")).to_series()
    return pl.Series(
        "id", ["t" + blake2b(key.encode(), digest_size=7).hexdigest() for key in keys], pl.String
    )
