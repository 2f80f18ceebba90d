"""A term's relations, a page at a time."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from ontokb.core.relations import EDGE_TYPE, Inventory
from ontokb.core.sources import Page, Selection
from ontokb.graph.edges import Edge, Term
from ontokb.graph.statements import statements
from ontokb.graph.store import Row, View

Direction = Literal["in", "out", "both"]
"""`in` where the term is the object, `out` where it is the subject, `both` if symmetric."""

_SMALL = 60
_ARROWS: dict[Direction, str] = {"in": "<-[r{}]-", "out": "-[r{}]->"}


class Group(NamedTuple):
    """A term's edges of one relation and direction."""

    relation: str
    direction: Direction
    role: str
    """What the other term is to this one, such as `hypernym`."""
    total: int
    edges: tuple[Edge, ...]
    """One page of them by confidence, built sources first: a reference's 1s would bury those."""


class Sense(NamedTuple):
    source: str
    synset: str
    pos: str | None
    gloss: str | None


class Entry(NamedTuple):
    term: Term
    groups: tuple[Group, ...]
    senses: tuple[Sense, ...]
    """Its synsets in the wordnets."""

    def record(self) -> dict[str, object]:
        """As JSON gives it."""
        groups = [g._asdict() | {"edges": [edge.record() for edge in g.edges]} for g in self.groups]
        senses = [sense._asdict() for sense in self.senses]
        return self.term._asdict() | {"relations": groups, "senses": senses}


class EntryReader:
    def __init__(self, view: View, inventory: Inventory, selection: Selection) -> None:
        self._view, self._inventory, self._selection = view, inventory, selection
        self._loads = view.catalogue.chosen(selection.sources)
        self._built = [load.source.name for load in self._loads if load.source.kind == "built"]
        self._scope = view.catalogue.scope(selection) | {"built": ["", *self._built]}

    def entries(self, lemma: str, page: Page) -> list[Entry]:
        """One for each language in which the selection has something to say of the lemma."""
        langs = self._selection.langs or sorted({*load.langs for load in self._loads})
        found = (self._entry(Term(lemma, lang), page) for lang in langs)
        return [entry for entry in found if entry.groups or entry.senses]

    def _entry(self, term: Term, page: Page) -> Entry:
        totals: Counter[tuple[str, Direction]] = Counter()
        edges: defaultdict[tuple[str, Direction], list[Edge]] = defaultdict(list)
        wanted, end = self._selection.relations, page.offset + page.limit
        for way in _ARROWS:
            rows = self._rows("counts", term, way)
            counts = {
                r["relation"]: r["total"] for r in rows if not wanted or r["relation"] in wanted
            }
            for relation, total in counts.items():
                totals[self._group(relation, way)] += total
            # One query takes all the small groups whole, and one more the page of each other.
            small = [relation for relation, total in counts.items() if total <= _SMALL]
            for relations in (small, *([r] for r in counts if r not in small)):
                limit = _SMALL * len(small) if relations is small and end else end
                for edge in self._edges(term, way, relations, limit):
                    edges[self._group(edge.relation, way)].append(edge)

        def rank(edge: Edge) -> tuple[bool, float, Term, str]:
            is_imported = edge.source not in self._built
            return is_imported, -edge.confidence, edge.other_than(term), edge.source

        order = {relation: place for place, relation in enumerate(self._inventory.relations)}
        groups = tuple(
            Group(
                *key,
                self._role(*key),
                totals[key],
                tuple(sorted(edges[key], key=rank)[page.offset : end]),
            )
            for key in sorted(totals, key=lambda key: (order.get(key[0], len(order)), key))
        )
        has_wordnet = any(load.source.synsets for load in self._loads)
        senses = self._rows("senses", term, "in") if has_wordnet else []
        return Entry(term, groups, tuple(Sense(**row) for row in senses))

    def _edges(self, term: Term, way: Direction, relations: list[str], limit: int) -> list[Edge]:
        if not limit:
            return []
        # Few different statements, so that the stores can reuse their plans.
        is_typed = len(relations) == 1 and EDGE_TYPE.fullmatch(relations[0])
        types = f":`{relations[0]}`" if is_typed else ""
        edges = []
        for row in self._rows("edges", term, way, types, relations=relations, limit=limit):
            other = Term(row["lemma"] or "", row["lang"] or term.lang)
            subject, target = (term, other) if way == "out" else (other, term)
            edges.append(Edge.of(subject, target, row["edge"]))
        return edges

    def _rows(
        self, name: str, term: Term, way: Direction, types: str = "", **more: object
    ) -> list[Row]:
        query = statements("browse")[name].replace("<edge>", _ARROWS[way].format(types))
        return self._view.rows(query, self._scope | term._asdict() | more)

    def _group(self, relation: str, way: Direction) -> tuple[str, Direction]:
        return relation, "both" if self._inventory[relation].symmetric else way

    def _role(self, relation: str, direction: Direction) -> str:
        known = self._inventory[relation]
        return known.subject if direction == "in" else known.object
