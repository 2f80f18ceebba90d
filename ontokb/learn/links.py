"""Patterns, and the links that they make between terms.

A pattern is lemmas between X, the subject, and Y, the object: `X treat Y`, `Y be cure by X`.
"""

from collections.abc import Mapping
from enum import IntEnum
from itertools import product

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.terms import normalise
from ontokb.learn.text import PAIR, Text

LINKS = pl.Schema(
    dict.fromkeys((*PAIR, "pattern"), pl.String()) | {"sentence": pl.Int64(), "opening": pl.Int64()}
)
"""One occurrence of a pattern between two terms."""


class Opening(IntEnum):
    """Where a pattern's first term stands, from the strictest place to the loosest."""

    SENTENCE = 0
    CLAUSE = 1
    ANYWHERE = 2


def framed(words: pl.Expr, forward: pl.Expr) -> pl.Expr:
    """The pattern with these words, in which the subject comes first or second."""
    words = pl.when(words != "").then(" " + words + " ").otherwise(pl.lit(" "))
    return pl.when(forward).then("X" + words + "Y").otherwise("Y" + words + "X").alias("pattern")


def wording() -> pl.Expr:
    """A pattern's words."""
    return pl.col("pattern").str.slice(1).str.head(-1).str.strip_chars(" ")


def is_forward() -> pl.Expr:
    return pl.col("pattern").str.starts_with("X")


def swapped(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(subject="object", object="subject")


def mirrored(links: pl.DataFrame) -> pl.DataFrame:
    """The same links, with the other term as their subject."""
    return swapped(links).with_columns(framed(wording(), ~is_forward()))


def lowered(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(pl.col(PAIR).str.to_lowercase())


def tallied(
    patterns: pl.DataFrame, places: pl.DataFrame, terms: Mapping[str, pl.DataFrame]
) -> pl.DataFrame:
    """A census, less its total. Patterns and their `places` share a `code`, whatever the direction.

    A place has a `left` and a `right` end. `terms` says, for subjects and for objects, at which
    `left` or `right` end each occurrence of a `term` would stand.
    """
    counts = places.group_by("code").agg(frequency=pl.len())
    for side, end in product(PAIR, ("left", "right")):
        beside = places.select("code", end).join(terms[side].select("term", end), on=end)
        known = beside.group_by("code").agg(pl.col("term").n_unique().alias(f"{side}_{end}"))
        counts = counts.join(known, on="code", how="left")
    counted = patterns.join(counts, on="code", how="left").fill_null(0)
    return counted.select(
        "pattern",
        "frequency",
        known_subject=pl.when(is_forward()).then("subject_left").otherwise("subject_right"),
        known_object=pl.when(is_forward()).then("object_right").otherwise("object_left"),
    )


def read_pattern(written: str, text: Text) -> str:
    """`Y is caused by X` as the corpus lemmatises it."""
    spaced = normalise(written).replace(",", " , ").replace("'", "' ")
    first, *words, last = (spaced if " " in spaced else "? ?").split()
    keys = list(filter(None, map(text.key_of, words)))
    if {first.upper(), last.upper()} != {"X", "Y"} or not keys:
        raise OntokbError(f"a prototype is words between X and Y, as in 'X causes Y': {written!r}")
    return " ".join([first.upper(), *keys, last.upper()])
