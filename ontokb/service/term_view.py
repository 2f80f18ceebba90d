"""How a term's page is laid out: a card for each group of edges, and a picture of them."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from ontokb.core.sources import Selection
from ontokb.graph.edges import Edge, Term
from ontokb.graph.entries import Direction, Entry, Group

_TONES = 6
"""How many colours the style sheet has."""
_MOST, _ROW, _REACH, _BEND = 22, 32, 104, 46


class Card(NamedTuple):
    group: Group
    tone: int
    sources: tuple[str, ...]


class Spot(NamedTuple):
    term: Term
    edge: Edge
    tone: int
    x: int
    y: int


class TermView:
    def __init__(self, found: Sequence[tuple[Selection, Entry]], way: Direction | None) -> None:
        self.senses = [*entry.senses for _, entry in found]
        self.cards: list[Card] = []
        firsts: dict[tuple[str, str], Card] = {}
        for chosen, entry in found:
            for group in entry.groups:
                if way in (None, group.direction):
                    card = Card(group, len(firsts) % _TONES, chosen.sources)
                    first = firsts.setdefault((group.relation, group.direction), card)
                    self.cards.append(card._replace(tone=first.tone))
        self.kinds = list(firsts.values())
        """One card of each relation and direction, for the picture's legend."""

    def spots(self, centre: Term) -> list[Spot]:
        """Neighbours in two arcs. The cards take turns, so that no group crowds out the rest."""
        chosen: dict[Term, tuple[int, Edge]] = {}
        for turn in zip_longest(*(card.group.edges for card in self.cards)):
            for card, edge in zip(self.cards, turn, strict=True):
                if edge and len(chosen) < _MOST:
                    chosen.setdefault(edge.other_than(centre), (card.tone, edge))
        ordered = sorted(chosen.items(), key=lambda item: item[1][0])
        half = ceil(len(ordered) / 2)
        placed = []
        for side, column in ((-1, ordered[:half]), (1, ordered[half:])):
            middle = (len(column) - 1) / 2
            for row, (term, (tone, edge)) in enumerate(column):
                x = _REACH - _BEND * ((row - middle) / max(middle, 4)) ** 2
                placed.append(Spot(term, edge, tone, round(side * x), round((row - middle) * _ROW)))
        return placed
