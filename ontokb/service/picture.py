"""Where to draw a term's neighbours: in two arcs, one on each side of it."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from ontokb.graph.edges import Edge, Term
from ontokb.graph.entries import Group

_MOST, _ROW, _REACH, _BEND = 22, 32, 104, 46


class Spot(NamedTuple):
    term: Term
    edge: Edge
    group: int
    x: int
    y: int


def spots(centre: Term, groups: Sequence[Group]) -> list[Spot]:
    """The groups take turns to choose, so that a hub's hyponyms do not crowd out the rest."""
    chosen: dict[Term, tuple[int, Edge]] = {}
    for turn in zip_longest(*(group.edges for group in groups)):
        for number, edge in enumerate(turn):
            if edge and len(chosen) < _MOST:
                chosen.setdefault(edge.other_than(centre), (number, edge))
    ordered = sorted(chosen.items(), key=lambda item: item[1][0])
    half = ceil(len(ordered) / 2)
    placed = []
    for side, column in ((-1, ordered[:half]), (1, ordered[half:])):
        middle = (len(column) - 1) / 2
        for row, (term, (number, edge)) in enumerate(column):
            x = _REACH - _BEND * ((row - middle) / max(middle, 4)) ** 2
            placed.append(Spot(term, edge, number, round(side * x), round((row - middle) * _ROW)))
    return placed
