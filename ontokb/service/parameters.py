"""The query parameters that the API and the explorer share."""

from typing import Annotated

from fastapi import Depends, Query

from ontokb.core.sources import Page, Selection

LONGEST_PAGE = 1000

Offset = Annotated[int, Query(ge=0, le=10**9)]
_Names = Annotated[list[str] | None, Query(description="Repeatable.")]


async def _selection(
    source: _Names = None,
    relation: _Names = None,
    min_confidence: Annotated[float, Query(ge=0, le=1)] = 0.0,
) -> Selection:
    # A form sends an empty value for "any".
    sources, relations = (tuple(filter(None, names or ())) for names in (source, relation))
    return Selection(sources, relations, (), min_confidence)


async def _page(
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 20, offset: Offset = 0
) -> Page:
    return Page(limit, offset)


Chosen = Annotated[Selection, Depends(_selection)]
Paging = Annotated[Page, Depends(_page)]


def in_language(selection: Selection, lang: str | None) -> Selection:
    return selection._replace(langs=(lang,) if lang else ())


def one_more(page: Page) -> Page:
    """The extra item shows whether another page follows."""
    return Page(page.limit + 1, page.offset)
