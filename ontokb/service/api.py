"""`/api`: the knowledge base's questions as JSON."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from ontokb.core.sources import Page
from ontokb.graph.edges import Term
from ontokb.service import schemas
from ontokb.service.parameters import Chosen, Paging, in_language, one_more
from ontokb.service.schemas import Paged
from ontokb.service.site import CurrentSite
from ontokb.service.templating import term_url

router = APIRouter(prefix="/api")


def _paged(found: Iterable[object], page: Page) -> dict[str, object]:
    """From the items of `one_more(page)`."""
    items = list(found)
    following = page.offset + page.limit if len(items) > page.limit else None
    return {"items": items[: page.limit], "next": following}


async def _ends(term: str, other: str, lang: str, other_lang: str | None = None) -> list[Term]:
    return [Term(term, lang), Term(other, other_lang or lang)]


Ends = Annotated[list[Term], Depends(_ends)]


@router.get("/sources", response_model=Paged[schemas.Source])
def sources(site: CurrentSite, page: Paging) -> object:
    """What is stored."""
    return _paged((source._asdict() for source in site.kb.sources()[page.offset :]), page)


@router.get("/search", response_model=Paged[schemas.Hit])
def search(
    site: CurrentSite, q: str, chosen: Chosen, page: Paging, lang: str | None = None
) -> object:
    """The terms that begin with `q`, whatever its accents and case."""
    hits = site.kb.search(q, in_language(chosen, lang), one_more(page))
    return _paged((h._asdict() | {"url": term_url(Term(h.lemma, h.lang))} for h in hits), page)


@router.get("/relations", response_model=list[schemas.Entry])
def relations(
    site: CurrentSite, term: str, chosen: Chosen, page: Paging, lang: str | None = None
) -> object:
    """A term's entry in each language, with a page of each relation, the most confident first."""
    return [entry.record() for entry in site.kb.show(term, in_language(chosen, lang), page)]


@router.get("/evidence", response_model=Paged[schemas.Edge])
def evidence(site: CurrentSite, ends: Ends, chosen: Chosen, page: Paging) -> object:
    """The edges between two terms, with their sentences and metrics."""
    edges = site.kb.between(ends[0], ends[1], chosen)
    return _paged((edge.record() for edge in edges[page.offset :]), page)


@router.get("/path", response_model=list[schemas.Edge])
def path(site: CurrentSite, ends: Ends, chosen: Chosen) -> object:
    """A shortest path between two terms. It is empty if there is none."""
    return [edge.record() for edge in site.kb.path(ends[0], ends[1], chosen)]


@router.get("/taxonomy", response_model=Paged[schemas.Branch])
def roots(site: CurrentSite, chosen: Chosen, page: Paging, lang: str | None = None) -> object:
    """The terms with hyponyms and no hypernym."""
    found = site.kb.taxonomy(None, in_language(chosen, lang), one_more(page))
    return _paged((branch._asdict() for branch in found), page)


@router.get("/hyponyms", response_model=Paged[schemas.Branch])
def hyponyms(site: CurrentSite, term: str, lang: str, chosen: Chosen, page: Paging) -> object:
    """The terms just below one, each with its own number of hyponyms."""
    found = site.kb.taxonomy(Term(term, lang), chosen, one_more(page))
    return _paged((branch._asdict() for branch in found), page)


@router.get("/compare", response_model=schemas.Comparison)
def compare(site: CurrentSite, name: str, reference: str, chosen: Chosen) -> object:
    """How many of a source's triples fall in each of the classes C1-C5."""
    return site.kb.compare(name, reference, chosen).record()


async def _compared(
    name: str, reference: str, category: Annotated[str | None, Query(alias="class")] = None
) -> tuple[str, str, str | None]:
    return name, reference, category


Compared = Annotated[tuple[str, str, str | None], Depends(_compared)]


@router.get("/compare/triples", response_model=Paged[schemas.Edge])
def classified(site: CurrentSite, compared: Compared, chosen: Chosen, page: Paging) -> object:
    """The triples of one class of a comparison, or of all."""
    listing = site.kb.classified(*compared, chosen).page(one_more(page))
    return _paged((triple.record() for triple in listing), page)
