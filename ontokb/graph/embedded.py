"""The store that needs no server.

Parquet files are the record, and a manifest names the current ones. The Ladybug database is derived
from them, and is never changed once it has its name. So replacing the manifest is the only change
that a reader can see, and whatever the manifest does not name can be deleted.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
lazy from shutil import copyfile

lazy import ladybug
lazy import polars as pl
lazy from polars.exceptions import ComputeError
lazy from pyarrow.parquet import ParquetFile

from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.sources import Selection, Source
from ontokb.files.atomic import PARTIAL, replacing
from ontokb.graph.catalogue import Catalogue, Load
from ontokb.graph.store import BATCH, Parameters, Row, View
lazy from ontokb.core.triples import TripleSet, Wordnet, as_edges
lazy from ontokb.graph.database import Database
lazy from ontokb.graph.embedded_loading import fill
lazy from ontokb.graph.locks import if_free, locked
lazy from ontokb.graph.statements import statements
lazy from ontokb.graph.tables import canonical, new_load, selected, terms_of

_WORDNET = ("synsets", "senses", "links")
_OWN_FILE = re.compile(rf"{re.escape(PARTIAL)}.*|[0-9a-f]{{10}}\.\w+\.parquet|r[0-9a-f]+-.+\.lbug")


class _State:
    """The files of one catalogue."""

    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self.folder, self.catalogue = folder, catalogue

    @property
    def revision(self) -> str:
        return f"r{sum(int(load.id, 16) for load in self.catalogue.loads):x}"

    @cached_property
    def database_file(self) -> Path:
        """Named for all that it is derived from, so that an upgrade derives it again."""
        layout = zlib.crc32(f"{ladybug.__version__} {statements('embedded')}".encode())
        return self.folder / f"{self.revision}-{layout:x}.lbug"

    @cached_property
    def database(self) -> Database:
        try:
            return Database(self.database_file)
        except RuntimeError as error:
            raise _NoDatabaseError(str(error), self.database_file) from None

    def file(self, load: Load, part: str) -> Path:
        return self.folder / f"{load.id}.{part}.parquet"

    def rows(self, query: str, parameters: Parameters) -> list[Row]:
        return self.database.rows(query, parameters)

    def triples(self, load: Load) -> TripleSet:
        def read(part: str) -> pl.DataFrame:
            with self.file(load, part).open("rb") as file:
                try:
                    return pl.read_parquet(file)
                except pl.exceptions.PolarsError:
                    cause = f"damaged: build or ingest {load.source.name!r} again, or drop it"
                    raise OntokbError(cause, file.name) from None

        net = Wordnet(*map(read, _WORDNET)) if load.source.synsets else None
        return TripleSet(as_edges(read("edges")), net)


class _NoDatabaseError(OntokbError):
    """The derived file is absent, or damaged."""


class EmbeddedStore:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._place, self._folder, self._progress = str(folder), folder / "graph", progress
        self._last: _State | None = None
        if self._leftovers():
            with suppress(OSError), if_free(self._folder / "lock"):
                self._sweep()

    def catalogue(self) -> Catalogue:
        manifest, nothing = self._folder / "sources.json", Catalogue(self._place)
        try:
            return nothing.having(map(Load.of, json.loads(manifest.read_bytes())))
        except FileNotFoundError:
            return nothing
        except ValueError, LookupError, TypeError:
            raise OntokbError("damaged: restore it from a copy", manifest) from None

    def revision(self) -> str:
        return self._state().revision

    def read[T](self, reading: Callable[[View], T], *, settled: bool = False) -> T:
        return self._read(reading)

    def triples(self, name: str) -> TripleSet:
        return self._read(lambda state: state.triples(state.catalogue.named(name)))

    def edges(self, selection: Selection) -> Iterator[pl.DataFrame]:
        def open_all(state: _State) -> dict[str, ParquetFile]:
            # An open file outlives its deletion by a writer.
            loads = state.catalogue.chosen(selection.sources)
            return {load.source.name: ParquetFile(state.file(load, "edges")) for load in loads}

        batches = (
            selected(as_edges(pl.DataFrame(batch)), name, selection)
            for name, file in self._read(open_all).items()
            for batch in file.iter_batches(BATCH)
        )
        return (batch for batch in batches if batch.height)

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with locked(self._folder / "lock", self._progress):
            yield

    def replace(self, source: Source, triples: TripleSet, progress: Progress) -> Source:
        with self._changing() as old, progress.step("Storing the graph"):
            triples = canonical(triples)
            terms = terms_of([triples])
            load = new_load(source, triples, terms)
            others = old.catalogue.others(load.source.name)
            new = _State(self._folder, old.catalogue.having([*others, load]))
            tables = {"edges": triples.edges} | (vars(triples.wordnet) if triples.wordnet else {})
            for part, table in tables.items():
                with replacing(new.file(load, part)) as path, path.open("wb") as file:
                    table.write_parquet(file, row_group_size=BATCH)
            if not others:
                _derive(new, terms, {load: triples})
            elif _is_small_addition(load, old.catalogue) and _opens(old):
                _derive(new, terms, {load: triples}, old.database_file)
            else:
                # Ladybug fills new tables far faster than it adds to or deletes from full ones.
                _derive_all(new)
            self._switch(new)
        return load.source

    def drop(self, name: str) -> None:
        with self._changing() as old, self._progress.step("Storing the graph"):
            new = _State(self._folder, old.catalogue.having(old.catalogue.others(name)))
            _derive_all(new)
            self._switch(new)

    def close(self) -> None:
        self._last = None

    def _state(self) -> _State:
        catalogue, state = self.catalogue(), self._last
        if state is None or state.catalogue != catalogue:
            state = self._last = _State(self._folder, catalogue)
        return state

    def _read[T](self, reading: Callable[[_State], T]) -> T:
        while True:
            state = self._state()
            try:
                return reading(state)
            except (FileNotFoundError, _NoDatabaseError) as error:
                if self.catalogue() != state.catalogue:
                    continue
                if isinstance(error, FileNotFoundError):
                    raise
            except OntokbError as error:
                # A query that ran out of memory leaves its database without any.
                if "buffer pool" in error.cause:
                    self.close()
                raise
            if not (self._folder / "sources.json").exists():
                raise state.catalogue.empty()
            with self._changing() as state, self._progress.step("Indexing the graph"):
                if not _opens(state):
                    _derive_all(state)
                return reading(state)

    @contextmanager
    def _changing(self) -> Iterator[_State]:
        with self.writing():
            try:
                self._sweep()
                yield self._state()
            except (RuntimeError, ComputeError) as error:
                cause = (
                    f"the graph could not be written, and is as it was. Is the disk full? ({error})"
                )
                raise OntokbError(cause, self._place) from error
            finally:
                self.close()
                self._sweep()

    def _switch(self, state: _State) -> None:
        records = [load.record() for load in state.catalogue.loads]
        with replacing(self._folder / "sources.json") as file:
            file.write_text(json.dumps(records, indent=1), encoding="utf-8")

    def _leftovers(self) -> list[Path]:
        """Files of replaced sources, and of loads that were killed or are still running."""
        if not self._folder.is_dir():
            return []
        state = self._state()
        current = (f"{state.revision}-", *(load.id for load in state.catalogue.loads))
        own = (file for file in self._folder.iterdir() if _OWN_FILE.fullmatch(file.name))
        return [file for file in own if not file.name.startswith(current)]

    def _sweep(self) -> None:
        for file in self._leftovers():
            # Windows keeps a file that a reader has open. A later sweep gets it.
            with suppress(OSError):
                file.unlink()


def _is_small_addition(load: Load, old: Catalogue) -> bool:
    stored = {other.source.name: other.source.triples for other in old.loads}
    return load.source.name not in stored and load.source.triples * 20 < sum(stored.values())


def _opens(state: _State) -> bool:
    try:
        return bool(state.database)
    except _NoDatabaseError:
        return False


def _derive_all(state: _State) -> None:
    sets = {load: state.triples(load) for load in state.catalogue.loads}
    _derive(state, terms_of(sets.values()), sets)


def _derive(
    state: _State, terms: pl.DataFrame, sets: dict[Load, TripleSet], base: Path | None = None
) -> None:
    """Write the state's database: these sources, added to a copy of `base`."""
    with replacing(state.database_file) as file:
        if base:
            copyfile(base, file)
        fill(file, terms, sets.items())
