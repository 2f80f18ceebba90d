"""The store in a Neo4j server.

No transaction can hold a big source. So a load is written in batches under a new id, one small
transaction switches the `Source` node to that id, and then the old load is deleted.
"""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from threading import RLock
from typing import NamedTuple

import neo4j
lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.properties import KEY
from ontokb.core.sources import Selection, Source
from ontokb.graph.catalogue import FORMAT, Catalogue, Load, check_format
from ontokb.graph.connection import Connection
from ontokb.graph.statements import statements
from ontokb.graph.store import BATCH, WAITING, Parameters, Row, View
lazy from ontokb.core.triples import EDGES, LINKS, SENSES, SYNSETS, TripleSet, Wordnet
lazy from ontokb.graph.server_loading import Loader, fence
lazy from ontokb.graph.tables import canonical, new_load, selected, terms_of


class _State(NamedTuple):
    connection: Connection
    catalogue: Catalogue
    has_schema: bool
    unsettled: list[str]
    """The loads that are in the graph and not current."""
    last_commit: str

    def rows(self, query: str, parameters: Parameters) -> list[Row]:
        return self.connection.rows(query, parameters)

    def triples(self, load: Load) -> TripleSet:
        scope = self.catalogue.scope(Selection((load.source.name,)))
        edges = self._table("edges", scope, pl.Schema({**EDGES, "load": pl.String()}))
        # An edge made by hand may lack properties, and overrides a loaded one of the same triple.
        edges = edges.sort("load").unique(KEY, keep="first")
        edges = edges.with_columns(
            pl.col("confidence").fill_null(1.0),
            pl.col("method").fill_null("imported"),
            pl.col("subject_lang", "object_lang").fill_null(load.source.lang),
        )
        if not load.source.synsets:
            return canonical(TripleSet(edges))
        parts = {"synsets": SYNSETS, "senses": SENSES, "links": LINKS}
        net = Wordnet(*(self._table(name, scope, schema) for name, schema in parts.items()))
        return canonical(TripleSet(edges, net))

    def _table(self, statement: str, scope: dict[str, object], schema: pl.Schema) -> pl.DataFrame:
        parts = [pl.DataFrame(schema=schema)]
        with self.connection.session(neo4j.READ_ACCESS) as session:
            records = session.run(statements("neo4j")[statement], scope)
            rows = (*record[0] for record in records)
            for batch in batched(rows, 20_000, strict=False):
                parts.append(pl.from_dicts(batch, schema, strict=False))
        return pl.concat(parts)


class Neo4jStore:
    def __init__(self, uri: str, auth: tuple[str, str] | None, progress: Progress) -> None:
        self._connection, self._progress = Connection(uri, auth), progress
        self._statements = statements("neo4j")
        self._writer, self._is_writing = RLock(), False

    def catalogue(self) -> Catalogue:
        return self._tidy_state().catalogue

    def revision(self) -> str:
        """It follows the server's last commit, so it changes with an edit made by hand too."""
        state = self._state()
        loads = "".join(load.id for load in state.catalogue.loads)
        return f"n{zlib.crc32(loads.encode()):x}{zlib.crc32(state.last_commit.encode()):x}"

    def read[T](self, reading: Callable[[View], T], *, settled: bool = False) -> T:
        while True:
            state = self._tidy_state()
            if settled and state.unsettled:
                self._progress.note(WAITING)
                while (state := self._tidy_state()).unsettled:
                    time.sleep(0.2)
            try:
                result = reading(state)
            except OntokbError, LookupError, TypeError:
                # What was deleted under the reader can fail it in many ways.
                if self._still_holds(state, settled):
                    raise
            else:
                if self._still_holds(state, settled):
                    return result

    def triples(self, name: str) -> TripleSet:
        return self.read(lambda view: view.triples(view.catalogue.named(name)))

    def edges(self, selection: Selection) -> Iterator[pl.DataFrame]:
        def read_all(view: View) -> list[pl.DataFrame]:
            loads = view.catalogue.chosen(selection.sources)
            return [selected(view.triples(x).edges, x.source.name, selection) for x in loads]

        return (*edges.iter_slices(BATCH) for edges in self.read(read_all))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The lock is a write left open, which the server undoes if its holder dies."""
        with self._writer:
            if self._is_writing:
                yield
                return
            if not self._state().has_schema:
                self._connection.run_each(self._statements["schema"], format=FORMAT)
            if self._has_writer():
                self._progress.note(WAITING)
            with self._connection.session() as session:
                lock = session.begin_transaction(metadata={"ontokb": "writer"}, timeout=0)
                lock.run(self._statements["lock"]).consume()
                self._is_writing = True
                try:
                    self._sweep()
                    yield
                finally:
                    self._is_writing = False
                    with suppress(neo4j.exceptions.GqlError):
                        lock.rollback()

    def replace(self, source: Source, triples: TripleSet, progress: Progress) -> Source:
        terms = terms_of([triples])
        load = new_load(source, triples, terms)
        with self._changing():
            self._connection.run_each(self._statements["begin"], load=load.id)
            with progress.step("Loading Neo4j", load.source.triples, "edges") as advance:
                Loader(self._connection, load, advance).write(triples, terms)
            with self._connection.session() as session, session.begin_transaction() as switch:
                fence(switch, load)
                switch.run(self._statements["retire"], name=load.source.name)
                switch.run(self._statements["switch"], load=load.id, record=load.record())
        return load.source

    def drop(self, name: str) -> None:
        with (
            self._changing(),
            self._connection.session() as session,
            session.begin_transaction() as switch,
        ):
            switch.run(self._statements["retire"], name=name)
            switch.run(self._statements["forget"], name=name)

    def close(self) -> None:
        self._connection.close()

    def _state(self) -> _State:
        with self._connection.session(neo4j.READ_ACCESS) as session:
            [(sources, version, unsettled)] = session.run(self._statements["state"])
            commit = "".join(session.last_bookmarks().raw_values)
        check_format(version or FORMAT, self._connection.uri)
        catalogue = Catalogue(self._connection.uri).having(map(Load.of, sources))
        return _State(self._connection, catalogue, version is not None, unsettled, commit)

    def _tidy_state(self) -> _State:
        """The state, once what a dead writer left is gone."""
        state = self._state()
        if state.unsettled and not self._has_writer():
            with self.writing():
                return self._state()
        return state

    def _still_holds(self, state: _State, settled: bool) -> bool:
        now = self._state()
        return now.catalogue == state.catalogue and not (settled and now.unsettled)

    def _has_writer(self) -> bool:
        return bool(self._connection.rows(self._statements["writers"], {})[0]["writers"])

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.writing():
            try:
                yield
            finally:
                # The outcome is decided. If the server is gone, the next command sweeps.
                with suppress(OntokbError):
                    self._sweep()

    def _sweep(self) -> None:
        if loads := self._state().unsettled:
            with self._progress.step("Deleting old edges"):
                self._connection.run_each(self._statements["sweep"], loads=loads)
