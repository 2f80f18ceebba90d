"""Questions to the stored graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ontokb.core.sources import Selection, Source
from ontokb.kb.base import Base

if TYPE_CHECKING:
    import polars as pl

EVERYTHING = Selection()


class Querying(Base):
    def sources(self) -> list[Source]:
        """What is stored, in order of name."""
        return [load.source for load in self.store.catalogue().loads]

    def drop(self, name: str) -> Source:
        """Remove a source, and return what it was."""
        source = self.source(name)
        with self._writing():
            self.store.drop(source.name)
        return source

    def edges(self, selection: Selection = EVERYTHING) -> Iterator[pl.DataFrame]:
        """The chosen edges with their `source`, in batches, ordered by source and triple."""
        return self.store.edges(selection)
