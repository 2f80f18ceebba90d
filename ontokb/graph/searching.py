"""Finding terms by how they begin, or by a near miss."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple
lazy from difflib import get_close_matches

from ontokb.core.sources import Page, Selection
from ontokb.core.terms import normalise
from ontokb.graph.statements import statements
from ontokb.graph.store import View

MARKS = "[\u0300-\u036f]"


class Hit(NamedTuple):
    lemma: str
    lang: str
    degree: int
    """How many edges it has in the chosen sources."""


def folded(text: str) -> str:
    """Without accents or capitals."""
    return re.sub(MARKS, "", unicodedata.normalize("NFD", normalise(text))).lower()


def search(view: View, text: str, selection: Selection, page: Page) -> list[Hit]:
    """The terms that begin with the text, the shortest first."""
    scope, browse = view.catalogue.scope(selection), statements("browse")
    asked = {"start": folded(text), "langs": list(selection.langs or [""])}
    hits: list[Hit] = []
    # The chosen sources may lack some of the terms, so read on until the page is full.
    offset, limit = 0, page.offset + page.limit
    while limit and len(hits) < page.offset + page.limit:
        terms = view.rows(browse["search"], asked | {"offset": offset, "limit": limit})
        lemmas = [term["lemma"] for term in terms]
        rows = view.rows(browse["degrees"], scope | {"lemmas": lemmas}) if terms else []
        degrees = {(row["lemma"], row["lang"]): row["degree"] for row in rows}
        keys = ((term["lemma"], term["lang"]) for term in terms)
        hits += [Hit(*key, degrees[key]) for key in keys if key in degrees]
        if len(terms) < limit:
            break
        offset, limit = offset + limit, limit * 4
    return hits[page.offset :][: page.limit]


def near_misses(view: View, text: str) -> list[str]:
    """A few lemmas that may have been meant, the likeliest first."""
    key = folded(text)
    asked = {"start": key[:2], "ending": key[-3:], "letters": len(key)}
    spellings = defaultdict(set)
    for row in view.rows(statements("browse")["look_alikes"], asked):
        spellings[row["key"]].add(row["lemma"])
    close = get_close_matches(key, spellings, n=5, cutoff=0.7)
    lemmas = [*sorted(spellings[match]) for match in close]
    longer = [hit.lemma for hit in search(view, text, Selection(), Page(5))]
    return [lemma for lemma in dict.fromkeys(lemmas + longer) if lemma != text][:5]
