"""Read-only SPARQL that fetches nothing."""

import io
import re
import secrets
import string
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontokb.core.errors import OntokbError
from ontokb.core.vocabulary import PREFIXES

RESULT_FORMATS = {
    "application/sparql-results+json": ox.QueryResultsFormat.JSON,
    "application/sparql-results+xml": ox.QueryResultsFormat.XML,
    "text/csv": ox.QueryResultsFormat.CSV,
    "text/tab-separated-values": ox.QueryResultsFormat.TSV,
    "application/json": ox.QueryResultsFormat.JSON,
    "application/xml": ox.QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "text/turtle": ox.RdfFormat.TURTLE,
    "application/n-triples": ox.RdfFormat.N_TRIPLES,
    "application/rdf+xml": ox.RdfFormat.RDF_XML,
    "application/ld+json": ox.RdfFormat.JSON_LD,
}
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
"""Oxigraph would write these as they are, which no XML parser reads."""
READ_ONLY = "SPARQL is read-only here: updates are refused"
LONGEST_QUERY = 1_000_000
"""In characters."""

type _Results = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples
_UPDATE = r"(?im)(^|>)\s*(INSERT|DELETE|LOAD|CLEAR|CREATE|DROP|COPY|MOVE|ADD|WITH)\b"


def _spelled(letters: str) -> str:
    """A pattern for the letters in either case, each of which may be a code-point escape."""
    return "".join(rf"(?:{c}|\\u0+(?:{ord(c):x}|{ord(c.upper()):x}))" for c in letters)


_SERVICE = f"(?i){_spelled('servic')}(?={_spelled('e')})"


class NotAcceptableError(OntokbError):
    """None of the formats asked for suits the query's form."""


class LimitError(OntokbError):
    """A query ran too long, or its answer grew too large."""


class Query(NamedTuple):
    """A query, the graphs that it sees, and the media types wanted for its answer."""

    text: str
    accept: Sequence[str] = ("*/*",)
    """In order of preference."""
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()


class Answer(NamedTuple):
    media_type: str
    body: bytes


def rows(store: ox.Store, text: str, base: str) -> list[dict[str, Any]] | bool:
    """Solutions or triples as plain values, or the answer to `ASK`."""
    results = _run(store, Query(text), base)
    if isinstance(results, ox.QueryBoolean):
        return bool(results)
    if isinstance(results, ox.QueryTriples):
        names = ["subject", "predicate", "object"]
    else:
        names = [variable.value for variable in results.variables]
    return [dict(zip(names, map(_plain, row), strict=True)) for row in results]


def answer(store: ox.Store, query: Query, base: str, most_bytes: int | None = None) -> Answer:
    """The results in the first format asked for that suits them."""
    results, output = _run(store, query, base), _Capped(most_bytes)
    if isinstance(results, ox.QueryTriples):
        media_type, syntax = negotiated(query.accept, GRAPH_FORMATS)
        ox.serialize(results, output, syntax, prefixes=PREFIXES)
    else:
        media_type, table = negotiated(query.accept, RESULT_FORMATS)
        results.serialize(output, table)
    body = output.getvalue()
    if media_type.endswith("xml"):
        body = re.sub(NOT_IN_XML, " ", body.decode()).encode()
    return Answer(media_type, body)


def negotiated[Format](accept: Sequence[str], formats: dict[str, Format]) -> tuple[str, Format]:
    for wanted in accept:
        for media_type, chosen in formats.items():
            if wanted in (media_type, "*/*", media_type.partition("/")[0] + "/*"):
                return media_type, chosen
    raise NotAcceptableError(f"this form of query is answered as one of {', '.join(formats)}")


def _run(store: ox.Store, query: Query, base: str) -> _Results:
    if len(query.text) > LONGEST_QUERY:
        raise OntokbError(f"a query may have at most {LONGEST_QUERY:,} characters")
    _refuse_service(query.text, base)
    try:
        default, named = (
            [ox.NamedNode(graph) for graph in graphs]
            for graphs in (query.default_graphs, query.named_graphs)
        )
        # Either kind of graph in the request replaces the query's whole dataset.
        dataset: dict[str, Any] = {"default_graph": default, "named_graphs": named}
        return store.query(
            query.text, base_iri=base, prefixes=PREFIXES, **(dataset if default or named else {})
        )
    except SyntaxError as error:
        if re.search(_UPDATE, query.text):
            raise OntokbError(READ_ONLY) from None
        raise OntokbError(f"the query is not valid SPARQL: {str(error)[:300]}") from None
    except (ValueError, RuntimeError) as error:
        raise OntokbError(f"the query cannot run: {error}") from None


def _refuse_service(text: str, base: str) -> None:
    """Oxigraph would fetch a `SERVICE`'s URL, so let its own parser say whether there is one.

    With letters put inside the word, only a query that needs it as a keyword stops parsing. They
    are random, so that no query can declare a prefix that makes the spoilt keyword a name.
    """
    letters = "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))
    spoilt, found = re.subn(_SERVICE, rf"\g<0>{letters}", text)
    try:
        if found:
            ox.Store().query(spoilt, base_iri=base, prefixes=PREFIXES)
    except SyntaxError:
        raise OntokbError(
            "the query uses SERVICE, which is refused because it fetches a URL, "
            "or it is not valid SPARQL"
        ) from None
    except ValueError, RuntimeError:
        return  # It parsed, and the real run will report this.


def _plain(node: object) -> object:
    if isinstance(node, ox.Literal):
        kind = node.datatype.value.removeprefix(PREFIXES["xsd"])
        try:
            if kind in ("double", "float", "decimal"):
                return float(node.value)
            if kind == "integer":
                return int(node.value)
        except ValueError:
            return node.value
        return node.value == "true" if kind == "boolean" else node.value
    if isinstance(node, ox.NamedNode):
        return node.value
    return None if node is None else str(node)


class _Capped(io.BytesIO):
    def __init__(self, most_bytes: int | None) -> None:
        super().__init__()
        self._most = most_bytes

    def write(self, data: Any) -> int:
        if self._most is not None and self.tell() + len(data) > self._most:
            raise LimitError(
                f"the answer passed the limit of {self._most / 2**20:g} MB. Use LIMIT and OFFSET"
            )
        return super().write(data)
