"""A source against gold triples, and two sources against each other."""

from dataclasses import dataclass

import polars as pl

from ontokb.core.triples import oriented

_TRIPLE = ("subject", "relation", "object")


@dataclass(frozen=True)
class Accuracy:
    found: int
    gold: int
    correct: int
    precision: float | None
    """Absent if nothing was found."""
    recall: float
    f1: float


@dataclass(frozen=True)
class Evaluation:
    total: Accuracy
    relations: dict[str, Accuracy]
    other_relations: int
    """Triples left out, since the gold set says nothing of their relation."""


def evaluate(edges: pl.DataFrame, gold: pl.DataFrame, symmetric: frozenset[str]) -> Evaluation:
    """Terms match in any letter case, and a symmetric relation in either order."""
    found, gold = (
        oriented(
            table.select(_TRIPLE).with_columns(pl.col("subject", "object").str.to_lowercase()),
            symmetric,
        ).unique()
        for table in (edges, gold)
    )
    tables = (found, gold, found.join(gold, _TRIPLE))
    tallies = [dict(table["relation"].value_counts().rows()) for table in tables]
    counts = {name: [tally.get(name, 0) for tally in tallies] for name in sorted(tallies[1])}
    total = _accuracy(*map(sum, zip(*counts.values(), strict=True)))
    relations = {name: _accuracy(*three) for name, three in counts.items()}
    return Evaluation(total, relations, found.height - total.found)


def _accuracy(found: int, gold: int, correct: int) -> Accuracy:
    precision = correct / found if found else None
    return Accuracy(found, gold, correct, precision, correct / gold, 2 * correct / (found + gold))


def epsilon(one: Evaluation, other: Evaluation) -> float | None:
    """Zitzler's indicator, as Costa uses it, over each relation's precision and recall.

    It is the largest factor by which `other`'s figures can be multiplied and still be matched by
    `one`'s. At 1 or more, `one` dominates. It is absent if `other` found nothing right.
    """
    figures = [
        ((getattr(one.relations[name], figure) or 0), getattr(theirs, figure))
        for name, theirs in other.relations.items()
        for figure in ("precision", "recall")
    ]
    return min((ours / theirs for ours, theirs in figures if theirs), default=None)
