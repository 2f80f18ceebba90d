"""From mentions to one edge for each distinct triple."""

from collections.abc import Iterable

import polars as pl

from ontokb.core.properties import KEY
from ontokb.core.relations import Inventory
from ontokb.core.triples import as_edges, oriented
from ontokb.extract.multiword import PHRASES, infer

type Table = pl.DataFrame | pl.LazyFrame
_OF_EXAMPLE = ("method", "reliability", "sentence", "doc", "subject_text", "object_text")


def collect(mentions: Table, phrases: Iterable[Table], inventory: Inventory) -> pl.DataFrame:
    """Unscored edges, the inferred ones included, whatever the order of the mentions."""
    table = mentions.lazy().with_columns(subject_lang="lang", object_lang="lang").collect()
    # Sentences that differ only in their names and numbers come from one template.
    template = pl.col("sentence").str.replace_all(r"(?:[\p{Lu}\d]\S*\s*)+", "").hash()
    edges = (
        oriented(table, inventory.symmetric)
        .with_columns(template=template, length=pl.col("sentence").str.len_bytes())
        .sort(-pl.col("reliability"), "length", "doc", "start", "pattern", "sentence")
        .group_by(KEY)
        .agg(
            pl.first(*_OF_EXAMPLE, "subject_pos", "object_pos", "subject_head"),
            mentions=pl.len(),
            documents=pl.n_unique("doc"),
            witnesses=pl.n_unique("template"),
            patterns=pl.col("pattern").unique(maintain_order=True),
        )
    )
    counted = pl.concat([table.lazy() for table in (PHRASES.to_frame(), *phrases)])
    inferred = infer(counted, edges).join(edges, KEY, how="anti")
    return pl.concat([as_edges(edges), as_edges(inferred)]).sort(KEY)
