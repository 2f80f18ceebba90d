"""One edge for each triple, however often and in however many files it is stated."""

import polars as pl

from ontokb.core.properties import KEY, PROPERTIES
from ontokb.core.triples import TripleSet, Wordnet, as_edges, oriented


def distinct(rows: pl.DataFrame, symmetric: frozenset[str]) -> pl.DataFrame:
    """Edges from checked rows. Of a triple's rows, the highest stated confidence wins."""
    rows = oriented(rows, symmetric)
    if "confidence" not in rows.columns:
        rows = rows.with_columns(confidence=pl.lit(None, pl.Float64))
    if "pattern" in rows.columns:
        rows = _with_mentions_counted(rows)
    # Rows with a hash of their own are distinct, and need no sorting or grouping by text.
    shared = rows.select(pl.struct(KEY).hash().is_duplicated()).to_series()
    best_first = [name for name in ("confidence", "resources") if name in rows.columns]
    repeated = rows.filter(shared).sort(
        best_first, descending=True, nulls_last=True, maintain_order=True
    )
    best = repeated.unique(KEY, keep="first", maintain_order=True)
    edges = pl.concat([rows.filter(~shared), best], rechunk=True)
    return as_edges(edges.with_columns(pl.col("confidence").fill_null(1.0)))


def _with_mentions_counted(rows: pl.DataFrame) -> pl.DataFrame:
    """Each line of `extract` is one mention, by one pattern."""
    mentions = rows.drop_nulls("pattern")
    counts = mentions.group_by(KEY).agg(
        mentions=pl.len().cast(pl.Int64),
        patterns=pl.col("pattern").unique(maintain_order=True),
        **({"documents": pl.col("doc").n_unique().cast(pl.Int64)} if "doc" in rows else {}),
    )
    counted = rows.join(counts, on=KEY, how="left", suffix="_counted", maintain_order="left")
    stated = (name for name in PROPERTIES if f"{name}_counted" in counted.columns)
    return counted.with_columns(pl.coalesce(name, f"{name}_counted") for name in stated)


def appended(old: TripleSet, new: TripleSet) -> TripleSet:
    """A triple that both hold takes the new values, and keeps the old where there are none."""
    edges = old.edges.update(new.edges, on=KEY, how="full")
    if not (old.wordnet and new.wordnet):
        return TripleSet(edges, old.wordnet or new.wordnet)
    wordnet = Wordnet(
        old.wordnet.synsets.update(new.wordnet.synsets, on="id", how="full"),
        pl.concat([old.wordnet.senses, new.wordnet.senses]).unique(maintain_order=True),
        pl.concat([old.wordnet.links, new.wordnet.links]).unique(maintain_order=True),
    )
    return TripleSet(edges, wordnet)
