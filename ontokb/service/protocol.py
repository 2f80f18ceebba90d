"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from pyoxigraph import RdfFormat, parse, serialize

from ontokb.rdf.sparql import GRAPH_FORMATS, READ_ONLY, RESULT_FORMATS, Query, negotiated
from ontokb.service.site import CurrentSite, accepted
from ontokb.service.templating import page

router = APIRouter(include_in_schema=False)

_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
_VARY = {"vary": "Accept"}


@router.api_route("/sparql", methods=["GET", "HEAD", "POST"])
async def endpoint(request: Request, site: CurrentSite) -> Response:
    parameters, accept = await _parameters(request), accepted(request)
    queries = parameters.get("query", [])
    if "update" in parameters:
        raise HTTPException(403, READ_ONLY)
    if not queries and request.method != "POST":
        if accept[:1] == ["text/html"]:
            return page(request, "sparql.html", limits=site.workers.limits)
        return _description(site.base + "sparql", accept)
    if len(queries) != 1:
        raise HTTPException(400, "send exactly one `query`")
    graphs = (parameters.get(f"{kind}-graph-uri", []) for kind in ("default", "named"))
    media_type, body = await site.sparql(Query(queries[0], accept, *graphs))
    return Response(body, media_type=media_type, headers=_VARY)


async def _parameters(request: Request) -> dict[str, list[str]]:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        encoded = request.scope["query_string"].decode()
        if request.method != "POST":
            return parse_qs(encoded, errors="strict")
        body = (await request.body()).decode("utf-8-sig")
        if kind == _FORM:
            return parse_qs(f"{encoded}&{body}", errors="strict")
        parameters = parse_qs(encoded, errors="strict")
    except UnicodeDecodeError:
        raise HTTPException(400, "the request is not in UTF-8") from None
    if kind not in (_DIRECT, "application/sparql-update"):
        raise HTTPException(415, f"POST a query as {_DIRECT} or {_FORM}")
    parameters.setdefault("query" if kind == _DIRECT else "update", []).append(body)
    return parameters


def _description(address: str, accept: list[str]) -> Response:
    formats = {f.iri for table in (RESULT_FORMATS, GRAPH_FORMATS) for f in table.values()}
    turtle = f"""PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
        <{address}> a sd:Service ; sd:endpoint <{address}> ; sd:supportedLanguage sd:SPARQL11Query ;
            sd:resultFormat {", ".join(f"<{iri}>" for iri in sorted(formats))} ."""
    media_type, syntax = negotiated(accept, GRAPH_FORMATS)
    body = serialize(parse(turtle, RdfFormat.TURTLE), format=syntax)
    return Response(body, media_type=media_type, headers=_VARY)
