"""What the two stores have in common."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

lazy import polars as pl

from ontokb.core.progress import Progress
from ontokb.core.sources import Selection, Source
lazy from ontokb.core.triples import TripleSet
lazy from ontokb.graph.catalogue import Catalogue, Load

type Row = dict[str, Any]
type Parameters = Mapping[str, object]
WAITING = "Waiting for another ontokb command to finish writing."
BATCH = 100_000
"""The most edges in one of the frames that `Store.edges` yields."""


def is_shown(name: str) -> bool:
    """Whether a property is content, not a store's bookkeeping."""
    return name != "load" and not name.startswith(("_", "ontokb_"))


class View(Protocol):
    """One state of the graph, to ask in Cypher."""

    @property
    def catalogue(self) -> Catalogue:
        """The sources in this state."""

    def rows(self, query: str, parameters: Parameters) -> list[Row]:
        """A result as plain values: a node or an edge is its properties."""

    def triples(self, load: Load) -> TripleSet:
        """All that one of the catalogue's loads holds."""


class Store(Protocol):
    """Sources of triples. Several threads may share a store."""

    def catalogue(self) -> Catalogue:
        """The sources as they are now."""

    def revision(self) -> str:
        """A cheap token that changes with every write."""

    def read[T](self, reading: Callable[[View], T], *, settled: bool = False) -> T:
        """Call `reading` on one state, again if a write spoiled it.

        Queries must pick the catalogue's loads, unless `settled` asks for a graph with no others.
        """

    def triples(self, name: str) -> TripleSet:
        """All that a source holds."""

    def edges(self, selection: Selection) -> Iterator[pl.DataFrame]:
        """`EDGES` and `source`, from one state, ordered by source and then by `KEY`."""

    def writing(self) -> AbstractContextManager[None]:
        """Wait for the writer's lock and hold it. Re-entrant."""

    def replace(self, source: Source, triples: TripleSet, progress: Progress) -> Source:
        """Add or replace a source, wholly or not at all. Returns it with its counts."""

    def drop(self, name: str) -> None:
        """Remove a source, and the terms that it alone had."""

    def close(self) -> None:
        """Release files and connections."""
