"""Files and SPARQL from the stored graph."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args
lazy from tempfile import TemporaryDirectory

lazy import polars as pl
lazy import pyoxigraph
lazy import rdflib

from ontokb.core.errors import OntokbError, require
from ontokb.core.sources import Selection
from ontokb.core.vocabulary import DEFAULT_BASE, PREFIXES
from ontokb.kb.base import StrPath
from ontokb.kb.querying import Querying
lazy from ontokb.evaluate.judgements import Judgements
lazy from ontokb.files.streams import format_suffix
lazy from ontokb.rdf.choosing import Sieve, Spool
lazy from ontokb.rdf.dataset import Dataset
lazy from ontokb.rdf.iris import checked_base
lazy from ontokb.rdf.snapshot import Snapshot
lazy from ontokb.rdf.sparql import rows
lazy from ontokb.rdf.writing import is_rdf, write_rdf
lazy from ontokb.triplesets.writing import write_triples

Profile = Literal["ontolex", "owl", "skos"]
type Names = str | Iterable[str]


class Exported(NamedTuple):
    """How many triples an export wrote, and how many it left out for each cause."""

    triples: int
    doubtful: int
    """Extracted, and below the default threshold."""
    judged_wrong: int
    in_cycles: int


class Exporting(Querying):
    _opened: tuple[Snapshot, pyoxigraph.Store] | None = None
    """Opening a snapshot takes longer than most queries."""

    def export(
        self,
        path: StrPath,
        *,
        profile: Profile | None = None,
        sources: Names = (),
        relations: Names = (),
        langs: Names = (),
        min_confidence: float | None = None,
        base: str = DEFAULT_BASE,
    ) -> Exported:
        """Write triples in the format that the extension names.

        The profile is ontolex unless the extension is `.owl`. Without `min_confidence`, extracted
        triples below `DEFAULT_THRESHOLD` stay out. Triples judged wrong always do.
        """
        path, base, in_cycles = Path(path), checked_base(base), 0
        profile = profile or ("owl" if format_suffix(path) == ".owl" else "ontolex")
        if profile not in get_args(Profile):
            raise OntokbError(f"there is no profile {profile!r}. Use ontolex, owl or skos.")
        if not 0 <= (min_confidence or 0) <= 1:
            raise OntokbError("a confidence is between 0 and 1")
        types = tuple(self.inventory.resolve(name)[0] for name in _names(relations))
        selection = Selection(_names(sources), types, _names(langs), min_confidence or 0.0)
        sieve = self._sieve(cautious=min_confidence is None)
        edges = sieve(self._some_edges(selection))
        with self.progress.step(f"Writing {path.name}"):
            if is_rdf(path):
                with self._dataset(edges, base) as data:
                    write_rdf(data, profile, path)
                in_cycles = data.cycle_edges
            elif profile != "ontolex":
                raise OntokbError(f"the {profile} profile is RDF: try the extension .ttl", path)
            else:
                write_triples(edges, path, self.inventory)
        return Exported(sieve.kept - in_cycles, sieve.doubtful, sieve.wrong, in_cycles)

    def to_rdflib(self, **options: Any) -> rdflib.Graph:
        """What `export` would write with these options, as a graph in memory."""
        require("rdflib", "rdflib", "An rdflib graph")
        graph = rdflib.Graph()
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace, replace=True)
        with TemporaryDirectory() as folder:
            self.export(Path(folder, "graph.nt"), **options)
            return graph.parse(Path(folder, "graph.nt"))

    def sparql(self, query: str, *, base: str = DEFAULT_BASE) -> list[dict[str, Any]] | bool:
        """Ask the ontolex form of every triple not judged wrong. `ASK` gives a boolean."""
        snapshot = self.snapshot(base)
        opened = self._opened
        if not opened or opened[0] != snapshot:
            opened = self._opened = snapshot, snapshot.open()
        return rows(opened[1], query, snapshot.base)

    def snapshot(self, base: str = DEFAULT_BASE) -> Snapshot:
        """The RDF store of the present state, which the first call after a change has to make."""

        def current() -> Snapshot:
            return Snapshot.of(self.folder / "sparql", self._state(), checked_base(base))

        while not (snapshot := current()).path.is_dir():
            self.store.catalogue().chosen(())  # Refuse an empty store before making a folder.
            with snapshot.lock(), self.progress.step("Indexing the graph for SPARQL"):
                if snapshot.path.is_dir():
                    continue
                edges = self._sieve(cautious=False)(self.edges())
                with self._dataset(edges, snapshot.base) as data:
                    if current() == snapshot:
                        snapshot.make(data)
                        break
        return snapshot

    def close(self) -> None:
        self._opened = None
        super().close()

    def _state(self) -> str:
        """Changes whenever the graph, the judgements or the relations' categories do."""
        judgements = self.folder / "judgements.parquet"
        saved = judgements.stat() if judgements.exists() else None
        judged = saved and (saved.st_ino, saved.st_size, saved.st_mtime_ns)
        categories = [(name, r.category) for name, r in self.inventory.relations.items()]
        return repr((self.store.revision(), judged, categories))

    def _sieve(self, *, cautious: bool) -> Sieve:
        return Sieve(Judgements(self.folder).rejected(), cautious)

    def _some_edges(self, selection: Selection) -> Iterator[pl.DataFrame]:
        """A misspelt filter must not put an empty file in the place of a good one."""
        found = False
        for batch in self.edges(selection):
            found = found or not batch.is_empty()
            yield batch
        if not found and (asked := [*selection.relations, *selection.langs]):
            raise OntokbError(f"no triple passes the filters ({', '.join(asked)}): nothing written")

    @contextmanager
    def _dataset(self, edges: Iterable[pl.DataFrame], base: str) -> Iterator[Dataset]:
        with TemporaryDirectory(prefix="ontokb-") as folder:
            yield Dataset(Spool(edges, Path(folder)), self.sources(), self.inventory, base)


def _names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
