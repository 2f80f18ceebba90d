"""Triples in bulk: the tables that pass from stage to stage."""

from dataclasses import dataclass

import polars as pl

from ontokb.core.properties import KEY, PROPERTIES

_TYPES: dict[type, pl.DataType] = {
    str: pl.String(),
    int: pl.Int64(),
    float: pl.Float64(),
    list: pl.List(pl.String),
}
EDGES = pl.Schema(
    dict.fromkeys(KEY, pl.String()) | {name: _TYPES[kind] for name, kind in PROPERTIES.items()}
)
SYNSETS = pl.Schema(dict.fromkeys(("id", "pos", "gloss"), pl.String()))
SENSES = pl.Schema(dict.fromkeys(("synset", "lang", "lemma"), pl.String()))
LINKS = pl.Schema(dict.fromkeys(("subject", "relation", "object"), pl.String()))


@dataclass(frozen=True)
class Wordnet:
    """Synsets, their words, and the relations between synsets."""

    synsets: pl.DataFrame
    senses: pl.DataFrame
    links: pl.DataFrame


@dataclass(frozen=True)
class TripleSet:
    """All that a source holds.

    `edges` has the schema `EDGES` and one row for each `KEY`, a symmetric relation's terms being in
    code-point order. A wordnet's edges are those that hold between its words.
    """

    edges: pl.DataFrame
    wordnet: Wordnet | None = None


def as_edges(table: pl.DataFrame) -> pl.DataFrame:
    """The table in the schema `EDGES`: missing properties are null, and other columns dropped."""
    return table.select(
        (pl.col(name) if name in table.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in EDGES.items()
    )


def oriented(table: pl.DataFrame, symmetric: frozenset[str]) -> pl.DataFrame:
    """Put the terms of symmetric relations in code-point order, so that each is stored once."""
    backwards = pl.col("subject") > pl.col("object")
    if "subject_lang" in table.columns:
        tied = pl.col("subject") == pl.col("object")
        backwards |= tied & (pl.col("subject_lang") > pl.col("object_lang"))
    return turned(table, pl.col("relation").is_in(sorted(symmetric)) & backwards)


def turned(table: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """Swap each `subject…` column with its `object…` twin, in the given rows."""
    rows = table.select(where).to_series()
    twins = [(c, "object" + c[7:]) for c in table.columns if c.startswith("subject")]
    return table.with_columns(
        pl.when(rows).then(other).otherwise(own).alias(own)
        for pair in twins
        for own, other in (pair, pair[::-1])
    )
