"""The store that needs no server.

Parquet files are the record, and a manifest names the current ones. Replacing the manifest is the
only change that a reader can see.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ontokb.core.progress import SILENT, Progress
from ontokb.files.atomic import replacing
from ontokb.graph.catalogue import Catalogue, Load
from ontokb.graph.store import BATCH

if TYPE_CHECKING:
    import polars as pl

    from ontokb.core.sources import Selection, Source
    from ontokb.core.triples import TripleSet

_WORDNET = ("synsets", "senses", "links")


class EmbeddedStore:
    def __init__(self, folder: Path) -> None:
        self._place, self._folder = str(folder), folder / "graph"

    def catalogue(self) -> Catalogue:
        try:
            records = json.loads((self._folder / "sources.json").read_bytes())
        except FileNotFoundError:
            records = []
        return Catalogue(self._place).having(map(Load.of, records))

    def revision(self) -> str:
        return "r" + "".join(load.id for load in self.catalogue().loads)

    def triples(self, name: str) -> TripleSet:
        import polars as pl

        from ontokb.core.triples import TripleSet, Wordnet

        load = self.catalogue().named(name)
        parts = _WORDNET if load.source.synsets else ()
        edges, *net = (
            pl.read_parquet(self._folder / f"{load.id}.{p}.parquet") for p in ("edges", *parts)
        )
        return TripleSet(edges, Wordnet(*net) if net else None)

    def edges(self, selection: Selection) -> Iterator[pl.DataFrame]:
        from ontokb.graph.tables import selected

        for load in self.catalogue().chosen(selection.sources):
            name = load.source.name
            yield from selected(self.triples(name).edges, name, selection).iter_slices(BATCH)

    @contextmanager
    def writing(self, progress: Progress) -> Iterator[None]:
        from ontokb.graph.locks import locked

        self._folder.mkdir(parents=True, exist_ok=True)
        with locked(self._folder / "lock", progress):
            yield

    def replace(self, source: Source, triples: TripleSet, progress: Progress = SILENT) -> Source:
        from ontokb.graph.tables import canonical, new_load, terms_of

        triples = canonical(triples)
        load = new_load(source, triples, terms_of([triples]))
        with self.writing(progress):
            triples.edges.write_parquet(self._folder / f"{load.id}.edges.parquet")
            for part in _WORDNET if triples.wordnet else ():
                getattr(triples.wordnet, part).write_parquet(
                    self._folder / f"{load.id}.{part}.parquet"
                )
            self._switch([*self.catalogue().others(load.source.name), load])
        return load.source

    def drop(self, name: str, progress: Progress = SILENT) -> None:
        with self.writing(progress):
            self._switch(self.catalogue().others(name))

    def _switch(self, loads: list[Load]) -> None:
        with replacing(self._folder / "sources.json") as file:
            file.write_text(json.dumps([load.record() for load in loads]), encoding="utf-8")

    def close(self) -> None:
        pass
