"""The pages for people, and the RDF behind a term's IRI."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from ontokb.core.errors import OntokbError, UnavailableError
from ontokb.core.sources import Page, Selection, Source
from ontokb.core.terms import normalise
from ontokb.graph.classes import MEANINGS
from ontokb.graph.edges import Term
from ontokb.graph.entries import Direction, Entry
from ontokb.rdf import sparql
from ontokb.rdf.iris import term_path, text_of
from ontokb.service.parameters import Chosen, Offset, in_language, one_more
from ontokb.service.site import CurrentSite, Site, accepted
from ontokb.service.templating import page
from ontokb.service.term_view import TermView

router = APIRouter(include_in_schema=False)

_GLIMPSE, _LIST = 10, 50
_TERM_FORMATS = {"text/html": None, **sparql.GRAPH_FORMATS}


@router.get("/")
def home(request: Request, site: CurrentSite) -> Response:
    def read() -> Response:
        sources = site.kb.sources()
        roots = site.kb.taxonomy(page=Page(24)) if sources else []
        return page(request, "home.html", sources=sources, roots=roots)

    return site.at_one_revision(read)


@router.get("/search")
def search(request: Request, site: CurrentSite, q: str = "", offset: Offset = 0) -> Response:
    part = Page(_LIST, offset)
    return page(request, "search.html", q=q, hits=site.kb.search(q, page=one_more(part)), part=part)


@router.api_route("/term/{_:path}", methods=["GET", "HEAD"])
async def term(
    request: Request,
    site: CurrentSite,
    chosen: Chosen,
    direction: Direction | None = None,
    offset: Offset = 0,
) -> Response:
    # The raw path, since a `/` in a term is told from a separator only by its encoding.
    steps = request.scope["raw_path"].decode(errors="replace").split("/")[2:]
    if len(steps) < 2 or steps[2:] not in ([], ["form"], ["sense"]):
        raise HTTPException(404, "a term's address is /term/LANG/LEMMA")
    asked = Term(normalise(text_of(steps[1])), text_of(steps[0]))
    media_type, syntax = sparql.negotiated(accepted(request), _TERM_FORMATS)
    part = Page(_LIST if chosen.relations else _GLIMPSE, offset)

    def read() -> Response:
        sources = site.kb.sources()
        view = TermView(_entries(site, asked, _by_kind(chosen, sources), part), direction)
        return page(
            request, "term.html", term=asked, view=view, sources=sources, chosen=chosen, part=part
        )

    if syntax is None:
        return await run_in_threadpool(site.at_one_revision, read)
    await run_in_threadpool(_entries, site, asked, [Selection()], Page(0))
    iri = site.base + term_path(asked.lang, asked.lemma)
    query = f"""CONSTRUCT {{ ?s ?p ?o }} {{
        {{ VALUES ?s {{ <{iri}> <{iri}/form> <{iri}/sense> }} ?s ?p ?o }}
        UNION {{ VALUES ?o {{ <{iri}> }} ?s ?p ?o }} }}"""
    answer = await site.sparql(sparql.Query(query, [media_type]))
    return Response(answer.body, media_type=media_type, headers={"vary": "Accept"})


def _by_kind(chosen: Selection, sources: list[Source]) -> list[Selection]:
    """Built sources apart from imported ones, whose confidence of 1 would bury all evidence."""
    kinds = [tuple(s.name for s in sources if s.kind == kind) for kind in ("built", "imported")]
    if chosen.sources or not all(kinds):
        return [chosen]
    return [chosen._replace(sources=names) for names in kinds]


def _entries(
    site: Site, asked: Term, selections: list[Selection], part: Page
) -> list[tuple[Selection, Entry]]:
    def shown(chosen: Selection, part: Page) -> list[Entry]:
        return site.kb.show(asked.lemma, in_language(chosen, asked.lang), part)

    try:
        found = [(chosen, entry) for chosen in selections for entry in shown(chosen, part)]
        if found or shown(Selection(), Page(0)):
            return found
    except UnavailableError:
        raise
    except OntokbError as error:
        raise HTTPException(404, error.cause) from None
    raise HTTPException(404, f"there is no term {asked.lemma!r} in that language")


@router.get("/taxonomy")
def taxonomy(request: Request, site: CurrentSite, chosen: Chosen, offset: Offset = 0) -> Response:
    """With `term` and `lang`, the tree starts below that term."""
    lemma, lang = (request.query_params.get(name) for name in ("term", "lang"))
    parent, part = Term(lemma, lang) if lemma and lang else None, Page(_LIST, offset)

    def read() -> Response:
        branches = site.kb.taxonomy(parent, chosen, one_more(part))
        values = {"parent": parent, "branches": branches, "sources": site.kb.sources()}
        return page(request, "taxonomy.html", 200, **values, chosen=chosen, part=part)

    return site.at_one_revision(read)


@router.get("/compare")
def compare(
    request: Request,
    site: CurrentSite,
    chosen: Chosen,
    category: Annotated[str | None, Query(alias="class")] = None,
    offset: Offset = 0,
) -> Response:
    """Without `name` and `reference`, it takes a built source and an imported one."""

    def read() -> Response:
        names = [source.name for source in sorted(site.kb.sources(), key=lambda s: s.kind)]
        if len(names) < 2:
            raise HTTPException(
                404, "a comparison takes two sources. Add one with `ontokb ingest`."
            )
        name = request.query_params.get("name", names[0])
        reference = request.query_params.get("reference", names[-1])
        part = Page(_LIST, offset)
        values = {
            "pair": {"name": name, "reference": reference},
            "comparison": site.kb.compare(name, reference, chosen._replace(relations=())),
            "listing": site.kb.classified(name, reference, category, chosen) if category else None,
            "names": names,
            "meanings": MEANINGS,
        }
        return page(
            request, "compare.html", 200, **values, category=category, chosen=chosen, part=part
        )

    return site.at_one_revision(read)


@router.get("/api")
def manual(request: Request) -> Response:
    return page(request, "api.html", paths=request.app.openapi()["paths"])
