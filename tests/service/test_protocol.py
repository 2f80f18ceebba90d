import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from ontokb import KnowledgeBase
from ontokb.core.vocabulary import OK
from ontokb.rdf.workers import Limits
from tests.support.lexicon import fill
from tests.support.listener import listening
from tests.support.serving import serving
from tests.support.validators import program

KINDS = "SELECT DISTINCT ?kind { <term/pt/animal> ok:hypernymOf/rdfs:label ?kind } ORDER BY ?kind"
EVERY_KIND = ["cão", "gato", "peixe"]


def ask(client, query, accept="*/*", **parameters):
    return client.get("/sparql", params={"query": query} | parameters, headers={"accept": accept})


def kinds(results):
    return [row["kind"]["value"] for row in results["results"]["bindings"]]


@pytest.mark.parametrize(
    ("method", "how"), [("GET", URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper(client, method, how):
    wrapper = SPARQLWrapper(client.url + "sparql", returnFormat=JSON)
    wrapper.setMethod(method)
    wrapper.setRequestMethod(how)
    wrapper.setQuery(KINDS)
    assert kinds(wrapper.queryAndConvert()) == EVERY_KIND


def test_rdflib_store(client):
    source = rdflib.URIRef(client.url + "source/reference")
    graph = rdflib.Graph(SPARQLStore(client.url + "sparql"), identifier=source)
    found = graph.objects(
        rdflib.URIRef(client.url + "term/pt/animal"), rdflib.URIRef(OK + "hypernymOf")
    )
    assert {str(graph.value(term, rdflib.RDFS.label)) for term in found} == {"cão", "peixe"}


def test_curl(client):
    words = [
        "-sf",
        "--noproxy",
        "*",
        "-H",
        "Accept: text/csv",
        "--data-urlencode",
        f"query={KINDS}",
    ]
    done = subprocess.run([program("curl"), *words, client.url + "sparql"], capture_output=True)
    assert done.stdout.decode().split() == ["kind", *EVERY_KIND]


def test_the_request_may_name_the_graphs(client):
    wiki = client.url + "source/wiki"
    assert kinds(ask(client, KINDS, **{"default-graph-uri": wiki}).json()) == ["cão", "gato"]
    graphs = "SELECT DISTINCT ?kind { GRAPH ?kind { ?s ?p ?o } }"
    assert len(kinds(ask(client, graphs).json())) == 2
    assert kinds(ask(client, graphs, **{"named-graph-uri": wiki}).json()) == [wiki]
    assert ask(client, KINDS, **{"default-graph-uri": "no iri"}).status_code == 400


@pytest.mark.parametrize(
    ("query", "accept", "given"),
    [
        (KINDS, "*/*", "application/sparql-results+json"),
        (KINDS, "text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml"),
        (KINDS, "*/*, text/tab-separated-values", "text/tab-separated-values"),
        ("DESCRIBE <term/pt/gato>", "*/*", "text/turtle"),
        ("DESCRIBE <term/pt/gato>", "text/csv, application/ld+json;q=0.1", "application/ld+json"),
    ],
)
def test_content_negotiation(client, query, accept, given):
    response = ask(client, query, accept, unknown="ignored")
    assert response.headers["content-type"].startswith(given)
    assert "gato" in response.text


def test_the_service_describes_itself(client):
    graph = rdflib.Graph().parse(data=client.get("/sparql").text, format="turtle")
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(map(str, graph.objects(None, endpoint))) == [client.url + "sparql"]


def test_bad_requests(client):
    def post(body, kind):
        return client.post("/sparql", content=body, headers={"content-type": kind}).status_code

    assert ask(client, KINDS, "text/turtle").status_code == 406
    assert ask(client, "SELECT").status_code == 400
    assert ask(client, [KINDS, KINDS]).status_code == 400
    assert ask(client, "DROP ALL").status_code == 400
    assert client.post("/sparql", data={"update": "DROP ALL"}).status_code == 403
    assert post("DROP ALL", "application/sparql-update") == 403
    assert post(KINDS, "text/plain") == 415
    assert post(b"\xff", "application/sparql-query") == 400
    assert post(" " * 5_000_000, "application/sparql-query") == 413
    assert post("ASK " + "{" * 100_000 + "}" * 100_000, "application/sparql-query") in (400, 503)
    assert client.put("/sparql").status_code == 405
    assert kinds(ask(client, KINDS).json()) == EVERY_KIND


def test_no_query_fetches_a_url(client):
    with listening() as (url, calls):
        for word in ("SERVICE", r"\u0053ERVICE"):
            assert ask(client, f"ASK {{ {word} <{url}> {{ ?s ?p ?o }} }}").status_code == 400
        assert ask(client, f"LOAD <{url}>").status_code == 400
        assert ask(client, f"ASK FROM <{url}> {{ ?s ?p ?o }}").json()["boolean"] is False
        assert kinds(ask(client, KINDS, **{"default-graph-uri": url}).json()) == []
    assert not calls


def test_a_runaway_query_is_stopped_while_others_go_on(tmp_path):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    limits = Limits(seconds=3, answer_bytes=10_000)
    with (
        serving(fill(KnowledgeBase(tmp_path)), limits=limits) as client,
        ThreadPoolExecutor() as pool,
    ):
        runaway, answered = pool.submit(ask, client, endless), 0
        while not runaway.done():
            assert kinds(ask(client, KINDS).json()) == EVERY_KIND
            answered += 1
        assert answered > 2
        assert runaway.result().status_code == 503
        assert "limit of 3 s" in runaway.result().text
        assert "Use LIMIT" in ask(client, "SELECT * { ?s ?p ?o }").text
