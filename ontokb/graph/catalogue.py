"""Which sources a store holds, and the load that is current for each."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ontokb.core.errors import OntokbError
from ontokb.core.sources import Selection, Source

FORMAT = 1
"""The version of what a folder or a Neo4j database holds."""


def check_format(found: int, place: str) -> None:
    if found > FORMAT:
        raise OntokbError(
            f"this knowledge base has format {found}, and this ontokb reads up to {FORMAT}. "
            "Upgrade ontokb to open it.",
            place,
        )


class Load(NamedTuple):
    """One writing of a source. Its id is on each of its edges and names its files."""

    source: Source
    id: str
    langs: tuple[str, ...]

    def record(self) -> dict[str, Any]:
        """As a `Source` node and the embedded store's manifest keep it."""
        return self.source._asdict() | {"load": self.id, "langs": list(self.langs)}

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Load:
        source = Source(**{field: record[field] for field in Source._fields if field in record})
        return cls(source, record["load"], tuple(record["langs"]))


class Catalogue(NamedTuple):
    place: str
    """The folder or the server, for messages."""
    loads: tuple[Load, ...] = ()
    """In order of name."""

    def having(self, loads: Iterable[Load]) -> Catalogue:
        return Catalogue(self.place, tuple(sorted(loads, key=lambda load: load.source.name)))

    def others(self, name: str) -> list[Load]:
        return [load for load in self.loads if load.source.name != name]

    def named(self, name: str) -> Load:
        """A source's load, or an error that lists the sources."""
        for load in self.chosen(()):
            if load.source.name == unicodedata.normalize("NFC", name):
                return load
        names = ", ".join(load.source.name for load in self.loads)
        raise OntokbError(f"there is no source named {name!r}. The sources are: {names}")

    def chosen(self, names: Iterable[str]) -> list[Load]:
        """The loads of these sources, or of all if none is named."""
        if not self.loads:
            raise self.empty()
        wanted = {self.named(name) for name in names}
        return [load for load in self.loads if load in wanted or not wanted]

    def scope(self, selection: Selection) -> dict[str, object]:
        """The parameters by which a query picks current edges, and those added by hand."""
        loads = self.chosen(selection.sources)
        return {
            "sources": [load.source.name for load in loads],
            "loads": ["", *(load.id for load in loads)],
            "min_confidence": float(selection.min_confidence),
        }

    def empty(self) -> OntokbError:
        return OntokbError(
            "there is no knowledge base here yet. Make one with `ontokb build` or `ontokb ingest`, "
            "or name another with --kb or --neo4j.",
            self.place,
        )
