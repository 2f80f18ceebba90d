"""Compared triples, to page through or to write."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ontokb.core.relations import Inventory
from ontokb.core.sources import Page
from ontokb.core.triples import EDGES
from ontokb.graph.edges import Edge, Term
from ontokb.graph.store import BATCH, Row
lazy from ontokb.triplesets.writing import write_triples


class Classified(NamedTuple):
    edge: Edge
    category: str
    """C1 to C5."""
    entailed: bool
    contradicted: bool

    def record(self) -> dict[str, object]:
        marks = {"entailed": self.entailed, "contradicted": self.contradicted}
        return self.edge.record() | {"class": self.category} | marks


class Listing:
    """The most confident come first. `table` adds `source`, `class` and the marks to `EDGES`."""

    def __init__(self, table: pl.DataFrame, inventory: Inventory) -> None:
        self.table, self._inventory = table, inventory

    def __len__(self) -> int:
        return self.table.height

    def __iter__(self) -> Iterator[Classified]:
        return map(_classified, self.table.iter_rows(named=True))

    def page(self, page: Page) -> Listing:
        return Listing(self.table.slice(page.checked().offset, page.limit), self._inventory)

    def write(self, path: str | PathLike[str]) -> int:
        """Write a triple file that `ingest` reads, with each triple's class in its `note`."""
        marks = (pl.when(mark).then(pl.lit(mark)) for mark in ("entailed", "contradicted"))
        note = pl.concat_str("class", *marks, "note", separator=", ", ignore_nulls=True)
        table = self.table.with_columns(note=note).select(*EDGES, "source")
        return write_triples(table.iter_slices(BATCH), Path(path), self._inventory)


def _classified(row: Row) -> Classified:
    subject, target = (Term(row[side], row[f"{side}_lang"]) for side in ("subject", "object"))
    edge = Edge.of(subject, target, row | {"type": row["relation"]})
    edge = edge._replace(rejected=row["rejected"])
    return Classified(edge, row["class"], row["entailed"], row["contradicted"])
