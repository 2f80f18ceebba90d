"""The results of comparing a source with a reference."""

from typing import NamedTuple

MEANINGS = {
    "C1": "the same triple",
    "C2": "the terms, related in another way",
    "C3": "both terms, not directly related",
    "C4": "one of the terms",
    "C5": "neither term",
    "entailed": "not the triple, but a chain of hypernyms that implies it",
    "contradicted": "the opposite direction, and not this one",
}
"""What the reference has, for each class and mark."""


class Counts(NamedTuple):
    """The five classes add up to `triples`. The two marks cut across them."""

    C1: int = 0
    C2: int = 0
    C3: int = 0
    C4: int = 0
    C5: int = 0
    entailed: int = 0
    contradicted: int = 0

    @property
    def triples(self) -> int:
        return sum(self[:5])


class Comparison(NamedTuple):
    total: Counts
    relations: dict[str, Counts]
    """The largest first."""

    def record(self) -> dict[str, object]:
        """As JSON gives it."""
        relations = {name: counts._asdict() for name, counts in self.relations.items()}
        return {"total": self.total._asdict(), "relations": relations}
