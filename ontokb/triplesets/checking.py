"""Rows as a file writes them, to typed edges. A row that cannot be one gets a `fault`."""

from collections.abc import Callable

import polars as pl

from ontokb.core.properties import PROPERTIES
from ontokb.core.relations import Inventory, Meaning
from ontokb.core.terms import LONGEST_TERM, normalised
from ontokb.core.triples import turned
from ontokb.triplesets.languages import language_code

LIST_SEPARATOR = " | "
"""Between a list's items in a cell. A bar within an item has a backslash before it."""

ENDS = ("subject", "object")
PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "noun"), "NOUN"),
    **dict.fromkeys(("v", "verb"), "VERB"),
    **dict.fromkeys(("a", "s", "adj", "adjective"), "ADJ"),
    **dict.fromkeys(("r", "adv", "adverb"), "ADV"),
    "propn": "PROPN",
}
_METHODS = ("pattern", "multiword", "learned", "imported")
_MISSING = ("", "-", "na", "n/a", "#n/a", "null", "none")
_PLAIN_TERM = "^[a-zA-Z0-9À-ÿ-]{1,100}$"
# A line break beside a separator is the trace of rows that two stray quotes have joined.
_UNFIT_TERM = r"[\x00-\x08\x0e-\x1f\x7f\ufffe\uffff]|\n(?s:.*)[\t,;]"


def checked(rows: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The rows with terms normalised, names resolved, properties typed, and `fault` filled in."""
    rows = with_defaults(rows, "fault", "lang", "subject_pos", "object_pos", "method")
    rows = with_defaults(rows, "subject_lang", "object_lang")
    for end in ENDS:
        rows = _language(_term(rows, end), end)
    rows = rows.with_columns(
        *(
            _mapped(rows[f"{end}_pos"], lambda pos: PARTS_OF_SPEECH.get(pos.lower()))
            for end in ENDS
        ),
        method=pl.when(pl.col("method").is_in(_METHODS))
        .then("method")
        .otherwise(pl.lit("imported")),
    )
    for name, kind in PROPERTIES.items():
        if name in rows.columns:
            rows = _property(rows, name, kind)
    return _relation(rows, inventory)


def with_defaults(rows: pl.DataFrame, *names: str) -> pl.DataFrame:
    """The rows, with null text in those of the columns that they lack."""
    return rows.with_columns(pl.lit(None, pl.String).alias(n) for n in names if n not in rows)


def faulted(rows: pl.DataFrame, where: pl.Expr | pl.Series, cause: str, value: str) -> pl.DataFrame:
    """Give the cause, with the column `value` for its `{}`, to rows that had no fault so far."""
    found = rows.select(where).to_series()
    if not found.any():
        return rows
    before, slot, after = cause.partition("{}")
    shown = pl.col(value).cast(pl.String).str.head(60 if slot else 0).fill_null("")
    text = pl.concat_str(pl.lit(before), shown, pl.lit(after))
    return rows.with_columns(pl.coalesce("fault", pl.when(found).then(text)))


def _mapped(column: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    """A column of few values, each changed once."""
    values = column.drop_nulls().unique()
    changes = {value: change(value) for value in values}
    return column.replace_strict(changes, return_dtype=pl.String) if changes else column


def _term(rows: pl.DataFrame, end: str) -> pl.DataFrame:
    # Nine terms in ten are plain words, which need neither normalising nor checking.
    unusual = (~rows[end].str.contains(_PLAIN_TERM)).fill_null(True).arg_true()
    written = pl.col(end).fill_null("")
    terms = rows.select(pl.col(end).gather(unusual)).select(
        normalised(written), unfit=written.str.contains(_UNFIT_TERM)
    )
    expected = "expected a subject, a relation and an object"
    for found, cause in (
        (terms[end] == "", f"no {end}: {expected}"),
        (terms[end].str.len_chars() > LONGEST_TERM, f"the {end} is over {LONGEST_TERM} characters"),
        (terms["unfit"], f"the {end} holds a control character, or a quote that is not closed"),
    ):
        if found.any():
            where = pl.int_range(pl.len()).is_in(unusual.filter(found).implode())
            rows = faulted(rows, where, cause, end)
    return rows.with_columns(rows[end].clone().scatter(unusual, terms[end]))


def _language(rows: pl.DataFrame, end: str) -> pl.DataFrame:
    name = f"{end}_lang"
    rows = rows.with_columns(pl.coalesce(name, "lang"))
    codes = _mapped(rows[name], language_code)
    cause = "'{}' is no language code; expected one such as pt, it or en"
    return faulted(rows, codes.is_null() & rows[name].is_not_null(), cause, name).with_columns(
        codes
    )


def _property(rows: pl.DataFrame, name: str, kind: type) -> pl.DataFrame:
    column, written = pl.col(name), rows.schema[name] == pl.String
    if kind is str or (kind is list and not written):
        return rows
    if kind is list:
        items = pl.element().str.replace_all(r"\|", "|", literal=True)
        return rows.with_columns(column.str.split(LIST_SEPARATOR).list.eval(items))
    given, number = column.is_not_null(), column.cast(pl.Float64)
    if written:
        given &= ~column.str.to_lowercase().is_in(_MISSING)
        number = _number(column, kind)
    rows = rows.with_columns(number=number)
    number = pl.col("number")
    if name == "confidence":
        fits, expected = number.is_between(0, 1), "a number from 0 to 1"
    elif kind is int:
        fits, expected = number.is_between(0, 2**53) & (number % 1 == 0), "a whole number"
    else:
        given &= number.is_not_nan().fill_null(True)  # as pandas writes a missing metric
        fits, expected = number.is_finite(), "a number"
    rows = faulted(rows, given & ~fits.fill_null(False), f"{name} '{{}}' is not {expected}", name)
    value = pl.when(fits).then(number).cast(pl.Int64 if kind is int else pl.Float64)
    return rows.with_columns(value.alias(name)).drop("number")


def _number(text: pl.Expr, kind: type) -> pl.Expr:
    """A decimal comma or a percentage will do, and a count may group its thousands."""
    if kind is int:
        grouped = text.str.contains(r"^[1-9]\d{0,2}([.,'\s]\d{3})+$")
        text = pl.when(grouped).then(text.str.replace_all(r"\D", "")).otherwise(text)
    text = text.str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
    return text.str.replace(r"\s*%$", "e-2").cast(pl.Float64, strict=False)


def _relation(rows: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Also says in `papel` whether the name was one of PAPEL's."""
    rows = faulted(rows, pl.col("relation").is_null(), "no relation", "relation")
    names = rows["relation"].drop_nulls().unique()
    meanings = pl.DataFrame(
        [(name, *meaning) for name in names if (meaning := inventory.meaning(name))],
        dict.fromkeys(("relation", *Meaning._fields), pl.String) | {"turned": pl.Boolean},
        orient="row",
    )
    rows = rows.join(meanings, on="relation", how="left", suffix="_named", maintain_order="left")
    cause = "'{}' cannot name a relation: start with a Latin letter, and use at most 100"
    rows = faulted(rows, pl.col("type").is_null(), cause, "relation")
    rows = rows.rename({"subject_pos_named": "_subject", "object_pos_named": "_object"})
    if rows["turned"].any():
        rows = turned(rows, pl.col("turned"))
    return rows.with_columns(
        *(pl.coalesce(f"{end}_pos", f"_{end}") for end in ENDS),
        relation="type",
        papel=pl.col("_subject").is_not_null(),
    ).drop("type", "turned", "_subject", "_object")
