from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib

from ontokb import KnowledgeBase, OntokbError
from ontokb.evaluate.judgements import Judgements
from ontokb.service.server import Server, Settings
from tests.support.lexicon import AWKWARD, FULL, WIKI, edge, fill, store
from tests.support.neo4j_server import free_port
from tests.support.serving import serving


def get(client, route, **parameters):
    return client.get(f"/api/{route}", params=parameters).raise_for_status().json()


def test_search_ignores_accents_and_case_and_is_paged(client):
    first = get(client, "search", q="CA", limit=2)
    rest = get(client, "search", q="CA", offset=first["next"])
    assert [hit["lemma"] for hit in first["items"] + rest["items"]] == ["cão", "cauda", "cachorro"]
    assert rest["next"] is None


def test_relations_evidence_and_paths(client):
    (entry,) = get(client, "relations", term="animal", lang="pt", source="wiki", limit=1)
    (below,) = (group for group in entry["relations"] if group["role"] == "hyponym")
    assert below["total"] == 2
    assert below["edges"] == [FULL | {"source": "wiki", "rejected": False}]
    found = get(client, "evidence", term="cão", other="animal", lang="pt")["items"]
    assert [edge["source"] for edge in found] == ["reference", "wiki"]
    steps = get(client, "path", term="cauda", other="cachorro", lang="pt")
    assert [step["relation"] for step in steps] == ["PART_OF", "SYNONYM_OF"]


def test_sources_taxonomy_and_comparison(client):
    assert [source["name"] for source in get(client, "sources")["items"]] == ["reference", "wiki"]
    root = {"lemma": "símbolo", "lang": "pt", "hyponyms": len(AWKWARD)}
    assert get(client, "taxonomy")["items"][0] == root
    assert len(get(client, "hyponyms", term="símbolo", lang="pt")["items"]) == len(AWKWARD)
    pair = {"name": "wiki", "reference": "reference"}
    assert get(client, "compare", **pair)["total"]["C1"] == 1
    (same,) = get(client, "compare/triples", **pair, **{"class": "C1"})["items"]
    assert (same["subject"], same["object"], same["class"]) == ("animal", "cão", "C1")


def test_openapi_lists_only_reading(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert "/api/search" in paths
    assert {method for methods in paths.values() for method in methods} == {"get"}
    assert client.get("/review").status_code == 404


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/api/relations?term=gatto", 400),
        ("/api/search?q=a&source=none", 400),
        ("/api/search?q=a&limit=5000", 422),
        ("/api/search?q=%00%ff'", 200),
        ("/api/compare?name=wiki&reference=none", 400),
        ("/term/pt/gatto", 404),
        ("/term/en/gato", 404),
        ("/term/pt", 404),
        ("/term/pt/gato?min_confidence=1&source=wiki", 200),
        ("/compare?class=C9", 400),
        ("/compare?class=entailed", 200),
        ("/static/%2e%2e/site.py", 404),
        ("/docs", 404),
    ],
)
def test_bad_requests(client, address, status):
    assert client.get(address, headers={"accept": "text/html"}).status_code == status


@pytest.mark.parametrize("lemma", AWKWARD)
def test_the_iri_of_any_term_resolves(client, lemma):
    query = f"SELECT ?term {{ ?term rdfs:label {rdflib.Literal(lemma, lang='pt').n3()} }}"
    (row,) = client.get("/sparql", params={"query": query}).json()["results"]["bindings"]
    iri = row["term"]["value"]
    assert ">símbolo</a>" in client.get(iri, headers={"accept": "text/html"}).text
    turtle = client.get(iri, headers={"accept": "text/turtle"}).text
    graph = rdflib.Graph().parse(data=turtle, format="turtle")
    assert str(graph.value(rdflib.URIRef(iri), rdflib.RDFS.label)) == lemma
    assert (rdflib.URIRef(client.url + "term/pt/símbolo"), None, rdflib.URIRef(iri)) in graph


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:80"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
    ],
)
def test_foreign_requests_are_refused(client, headers):
    for address in ("/", "/api/sources", "/sparql?query=ASK{}", "/static/style.css"):
        assert client.get(address, headers=headers).status_code == 403


def test_own_names_and_links_from_elsewhere_are_welcome(client, tmp_path):
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    for headers in (link, {"origin": client.url[:-1]}, {"host": "[::1]:80"}, {"host": "localhost"}):
        assert client.get("/", headers=headers).status_code == 200
    with serving(KnowledgeBase(tmp_path), allowed_hosts=["Words.example"]) as named:
        assert "Nothing is stored" in named.get("/", headers={"host": "words.example"}).text


def test_a_busy_port_gets_a_message(client, tmp_path):
    with pytest.raises(OntokbError, match="--port"):
        Server(KnowledgeBase(tmp_path), Settings(port=client.base_url.port))


def test_a_rebuild_shows_up_whole(kb):
    def rebuild(version):
        store(kb, "wiki", [edge("todo", "HYPERNYM_OF", f"{version} {n}") for n in range(15)])

    def seen(client):
        (entry,) = get(client, "relations", term="todo")
        query = "SELECT ?part { [] ok:hypernymOf/rdfs:label ?part }"
        rows = client.get("/sparql", params={"query": query}).json()["results"]["bindings"]
        lists = (
            [e["object"] for e in entry["relations"][0]["edges"]],
            [r["part"]["value"] for r in rows],
        )
        assert [len(terms) for terms in lists] == [15, 15]
        return [{term.split()[0] for term in terms} for terms in lists]

    rebuild("first")
    with serving(kb) as client, ThreadPoolExecutor() as pool:
        assert seen(client) == [{"first"}, {"first"}]
        writing = pool.submit(lambda: [rebuild(version) for version in ("second", "last")])
        while not writing.done():
            assert [len(versions) for versions in seen(client)] == [1, 1]
        writing.result()
        assert seen(client) == [{"last"}, {"last"}]


def test_judging_needs_the_token(tmp_path):
    kb, who = fill(KnowledgeBase(tmp_path)), {"source": "wiki", "reviewer": "test"}
    judged = edge("cauda", "PART_OF", "cão") | who | {"label": 0}
    with serving(kb, review=True) as client:

        def post(body, **headers):
            return client.post("/api/review/judgements", json=body, headers=headers).status_code

        token = f"Bearer {client.token}"
        assert client.token not in client.get("/review").text
        assert client.get("/api/review/sample", params=who).status_code == 401
        assert post(judged) == post(judged, authorization="Bearer guess") == 401
        assert post(judged, authorization=token, origin="https://other.example") == 403
        assert post(judged | {"label": 4}, authorization=token) == 400
        assert Judgements(kb.folder).all().is_empty()
        assert post(judged, authorization=token) == 204
        left = client.get("/api/review/sample", params=who, headers={"authorization": token}).json()
        assert len(left) == len(WIKI) - 1
        assert "confidence" not in left[0]
        query = {"query": "ASK { <term/pt/cauda> ok:partOf ?whole }"}
        assert client.get("/sparql", params=query).json()["boolean"] is False
        assert client.get("/term/pt/cauda").text.count("judged wrong") == 1


def test_a_folder_that_cannot_hold_the_index_still_serves_pages(tmp_path):
    (tmp_path / "sparql").write_text("in the way")
    with serving(fill(KnowledgeBase(tmp_path))) as client:
        failed = client.get("/sparql", params={"query": "ASK {}"})
        assert failed.status_code == 503
        assert str(tmp_path) not in failed.text
        assert client.get("/term/pt/gato", headers={"accept": "text/html"}).status_code == 200


def test_a_store_that_has_gone_is_no_fault_of_the_request(tmp_path):
    kb = store(KnowledgeBase(tmp_path), "s", [edge("a", "PART_OF", "b")])
    with serving(kb) as client:
        kb.store = KnowledgeBase(tmp_path, neo4j=f"bolt://127.0.0.1:{free_port()}").store
        assert [client.get(path).status_code for path in ("/api/sources", "/term/pt/a")] == [
            503
        ] * 2
