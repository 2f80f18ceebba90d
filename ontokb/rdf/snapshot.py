"""The ontolex graph of one state of a knowledge base, kept on disk for SPARQL."""

import hashlib
import shutil
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import DefaultGraph, NamedNode, RdfFormat, Store
lazy from filelock import BaseFileLock, FileLock

from ontokb.files.atomic import PARTIAL
from ontokb.rdf.iris import source_path
lazy from ontokb.files.streams import from_blocks
lazy from ontokb.rdf import ontolex
lazy from ontokb.rdf.dataset import Dataset
lazy from ontokb.rdf.statements import Writer

_LAYOUT = 1
"""Raise it when the ontolex profile changes, so that older snapshots are made again."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Snapshot(NamedTuple):
    """An Oxigraph store whose folder is named after what it holds, and so never changes."""

    path: Path
    base: str

    @classmethod
    def of(cls, folder: Path, state: str, base: str) -> Snapshot:
        return cls(folder.absolute() / f"{_digest(f'{_LAYOUT} {state}')}-{_digest(base)}", base)

    def open(self) -> Store:
        return Store.read_only(str(self.path))

    def lock(self) -> BaseFileLock:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.path.with_name("lock"))

    def make(self, data: Dataset) -> None:
        """Call it under the lock: it also removes other states, and what a killed run left."""
        state = self.path.name.partition("-")[0]
        for other in self.path.parent.iterdir():
            if other.is_dir() and not other.name.startswith(state):
                shutil.rmtree(other, ignore_errors=True)
        partial = self.path.with_name(PARTIAL + self.path.name)
        store = Store(partial)
        graphs = {DefaultGraph(): ontolex.blocks(data)} | {
            NamedNode(self.base + source_path(source)): ontolex.source_blocks(data, source)
            for source in data.spool.sources
        }
        for graph, blocks in graphs.items():
            turtle = from_blocks(Writer().text(blocks))
            store.bulk_load(turtle, RdfFormat.TURTLE, to_graph=graph, lenient=True)
        store.optimize()
        del store  # This closes it.
        partial.rename(self.path)
