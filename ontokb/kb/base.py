"""A knowledge base's folder and store, on which each group of its methods stands."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

from ontokb.core.errors import OntokbError, require
from ontokb.core.progress import SILENT, Progress
from ontokb.core.sources import Source
lazy from ontokb.core.relations import Inventory
lazy from ontokb.files.atomic import replacing
lazy from ontokb.graph.catalogue import FORMAT, check_format
lazy from ontokb.graph.embedded import EmbeddedStore
lazy from ontokb.graph.locks import locked
lazy from ontokb.graph.server import Neo4jStore
lazy from ontokb.graph.store import Store

type StrPath = str | PathLike[str]
DEFAULT_FOLDER = ".ontokb"
_STAMP = "ontokb.json"


class Base:
    def __init__(
        self,
        folder: StrPath = DEFAULT_FOLDER,
        *,
        neo4j: str | None = None,
        auth: tuple[str, str] | None = None,
        progress: Progress = SILENT,
    ) -> None:
        self.folder = Path(folder)
        self.progress = progress
        self._neo4j, self._auth = neo4j, auth

    @cached_property
    def inventory(self) -> Inventory:
        """The shipped relations, and those that `relations.toml` in the folder adds."""
        return Inventory(self.folder / "relations.toml")

    @cached_property
    def store(self) -> Store:
        """Where the graph is. Opening it creates nothing."""
        self._is_stamped()
        if not self._neo4j:
            return EmbeddedStore(self.folder, self.progress)
        require("neo4j", "neo4j", "A Neo4j server")
        return Neo4jStore(self._neo4j, self._auth, self.progress)

    def source(self, name: str) -> Source:
        """The source of this name, or an error that lists those there are."""
        return self.store.catalogue().named(name).source

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Be the only writer of the folder and the store, creating them if need be. Re-entrant."""
        # The store comes first, so that a server which cannot be reached leaves no folder behind.
        with self.store.writing():
            self.folder.mkdir(parents=True, exist_ok=True)
            with locked(self.folder / "ontokb.lock", self.progress):
                if not self._is_stamped():
                    with replacing(self.folder / _STAMP) as stamp:
                        stamp.write_text(json.dumps({"format": FORMAT}), encoding="utf-8")
                yield

    def _is_stamped(self) -> bool:
        """Whether the folder states its format. A newer one is refused."""
        stamp = self.folder / _STAMP
        try:
            check_format(json.loads(stamp.read_bytes())["format"], str(self.folder))
        except FileNotFoundError:
            return False
        except NotADirectoryError:
            raise OntokbError("a knowledge base is a folder, not a file", self.folder) from None
        except ValueError, LookupError, TypeError:
            raise OntokbError('damaged: expected JSON such as {"format": 1}', stamp) from None
        return True

    def close(self) -> None:
        """Release the store."""
        if store := vars(self).pop("store", None):
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
