"""The relation inventory, which is data: `ontology/relations.toml`."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from ontokb.core.resources import shipped

EDGE_TYPE = re.compile(r"[A-Z][A-Z0-9_]{0,99}")
"""What a relation's type must match in full, since it is written into Cypher."""


class Relation(NamedTuple):
    """An edge type, and what its subject and object are."""

    type: str
    subject: str = "subject"
    object: str = "object"
    symmetric: bool = False
    family: str | None = None


class Inventory:
    """The shipped relations, and those of a user's file in the same form."""

    def __init__(self, own: Path | None = None) -> None:
        self.relations: dict[str, Relation] = {}
        for file in (shipped("ontology") / "relations.toml", own):
            if file and file.is_file():
                for name, fields in tomllib.loads(file.read_text(encoding="utf-8")).items():
                    self.relations[name] = Relation(name, **fields)

    def __getitem__(self, edge_type: str) -> Relation:
        """A relation that the inventory lacks is kept under its own name."""
        return self.relations.get(edge_type, Relation(edge_type))

    @property
    def symmetric(self) -> frozenset[str]:
        return frozenset(name for name, relation in self.relations.items() if relation.symmetric)
