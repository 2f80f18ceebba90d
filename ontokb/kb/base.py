"""A knowledge base's folder and store, on which each group of its methods stands."""

from __future__ import annotations

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ontokb.core.progress import SILENT, Progress

if TYPE_CHECKING:
    from ontokb.core.relations import Inventory

StrPath = str | PathLike[str]
DEFAULT_FOLDER = ".ontokb"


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
        from ontokb.core.relations import Inventory

        return Inventory(self.folder / "relations.toml")

    def close(self) -> None:
        """Release the store."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
