"""HTML from templates, in which every value is escaped."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ontokb.graph.edges import Term, term_pattern
from ontokb.rdf.iris import term_path


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    def link(**changes: object) -> str:
        """This page with some parameters changed. `None` removes one."""
        kept = [pair for pair in request.query_params.multi_items() if pair[0] not in changes]
        given = [pair for pair in changes.items() if pair[1] is not None]
        return "?" + urlencode(kept + given, doseq=True)

    shared = {"site": request.app.state.site, "path": request.scope["path"], "link": link}
    html = _templates().get_template(template).render(shared | values)
    return HTMLResponse(html, status, {"vary": "Accept"})


def term_url(term: Term) -> str:
    return "/" + term_path(term.lang, term.lemma)


def pieces(edge: Mapping[str, Any]) -> list[str]:
    """An edge record's sentence, cut so that every second piece is one of its terms."""
    return term_pattern(edge).split(edge.get("sentence") or "")


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(url=term_url, pieces=pieces, shown=_shown)
    return templates
