"""Paths between terms, and the taxonomy a level at a time."""

from itertools import pairwise
from typing import NamedTuple

from ontokb.core.sources import Page, Selection
from ontokb.graph.edges import Edge, Term
from ontokb.graph.statements import statements
from ontokb.graph.store import View


class Branch(NamedTuple):
    lemma: str
    lang: str
    hyponyms: int


def branches(view: View, parent: Term | None, selection: Selection, page: Page) -> list[Branch]:
    """A term's hyponyms, or the terms that have no hypernym. Those with most hyponyms first."""
    asked = view.catalogue.scope(selection) | page._asdict()
    asked |= parent._asdict() if parent else {"langs": list(selection.langs or [""])}
    query = statements("browse")["children" if parent else "roots"]
    return [Branch(**row) for row in view.rows(query, asked)]


def between(view: View, one: Term, other: Term, selection: Selection) -> list[Edge]:
    """The edges that join two terms, in either direction, the most confident first."""
    scope, query = view.catalogue.scope(selection), statements("browse")["between"]
    edges = [
        Edge.of(start, end, row["edge"])
        for start, end in {(one, other), (other, one)}
        for row in view.rows(query, scope | _ends(start, end))
        if not selection.relations or row["edge"]["type"] in selection.relations
    ]
    return sorted(edges, key=lambda edge: (-edge.confidence, edge[:4]))


def path(view: View, start: Term, end: Term, selection: Selection) -> list[Edge]:
    """The best edge for each step of one shortest path, if there is any."""
    if start == end:
        return []
    asked = view.catalogue.scope(selection) | _ends(start, end)
    asked["relations"] = list(selection.relations or [""])
    rows = view.rows(statements("browse")["path"], asked)
    terms = [Term(node["lemma"], node["lang"]) for row in rows[:1] for node in row["terms"]]
    return [between(view, *step, selection)[0] for step in pairwise(terms)]


def _ends(start: Term, end: Term) -> dict[str, object]:
    return start._asdict() | {"other": end.lemma, "other_lang": end.lang}
