import json
from xml.etree import ElementTree

import pyoxigraph
import pytest
from typer.testing import CliRunner

from ontokb import KnowledgeBase, OntokbError
from ontokb.cli.app import app
from tests.support.lexicon import REFERENCE, WIKI, edge, fill, reject, store
from tests.support.listener import listening

PARTS = 'SELECT ?part { [] rdfs:label ?part; ok:partOf/rdfs:label "cão"@pt } ORDER BY ?part'


def test_each_form_of_query(lexicon):
    assert lexicon.sparql(PARTS) == [{"part": "cauda"}, {"part": "coleira"}]
    assert lexicon.sparql("ASK { <term/pt/cauda> ok:partOf <term/pt/gato> }") is False
    counted = "SELECT (COUNT(*) AS ?n) (MIN(?c) AS ?least) { ?edge lexinfo:confidence ?c }"
    assert lexicon.sparql(counted) == [{"n": len(WIKI) + len(REFERENCE), "least": 0.3}]
    (made,) = lexicon.sparql("CONSTRUCT WHERE { <term/pt/gato> rdfs:label ?label }")
    assert made["object"] == "gato"


def test_each_source_is_a_named_graph(lexicon):
    query = 'SELECT ?g { GRAPH ?g { [] ok:hypernymOf/rdfs:label "peixe"@pt } }'
    assert lexicon.sparql(query) == [{"g": "https://ontokb.example/kb/source/reference"}]


def test_the_snapshot_follows_the_graph_and_the_judgements(kb):
    first = fill(kb).snapshot()
    assert kb.snapshot() == first
    reject(kb, edge("coleira", "PART_OF", "cão"))
    assert kb.sparql(PARTS) == [{"part": "cauda"}]
    store(kb, "wiki", [edge("pata", "PART_OF", "cão")])
    assert kb.sparql(PARTS) == [{"part": "pata"}]
    assert not first.path.exists()


def test_an_absent_knowledge_base_is_not_created(tmp_path):
    with pytest.raises(OntokbError, match="no knowledge base"):
        KnowledgeBase(tmp_path / "none").sparql("ASK {}")
    assert not any(tmp_path.iterdir())


def test_the_listener_hears_an_unguarded_query():
    with listening() as (url, calls):
        list(pyoxigraph.Store().query(f"SELECT * {{ SERVICE SILENT <{url}> {{ ?s ?p ?o }} }}"))
    assert calls


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "sErViCe SILENT<URL>{ ?s ?p ?o }",
        r"\u0053ERVICE <URL> { ?s ?p ?o }",
        r"SERVIC\U00000045 <URL> { ?s ?p ?o }",
        "OPTIONAL { ?a ?b true }SERVICE:x { ?s ?p ?o }",
        "?a ?b 2SERVICE <URL> { ?s ?p ?o }",
        "FILTER EXISTS { SERVICESILENT <URL> { ?s ?p ?o } }",
    ],
)
def test_service_is_refused(lexicon, pattern):
    with listening() as (url, calls), pytest.raises(OntokbError, match="SERVICE"):
        lexicon.sparql(f"PREFIX : <URL> SELECT * {{ {pattern} }}".replace("URL", url))
    assert not calls


def test_the_word_service_may_be_mentioned(lexicon):
    query = 'SELECT ?service { BIND("SERVICE <a> {}" AS ?service) } # service'
    assert lexicon.sparql(query) == [{"service": "SERVICE <a> {}"}]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("DROP ALL", "read-only"),
        ("INSERT DATA { ok:a ok:b ok:c }", "read-only"),
        ("SELECT", "valid"),
    ],
)
def test_bad_queries(lexicon, query, cause):
    with pytest.raises(OntokbError, match=cause):
        lexicon.sparql(query)


def test_the_command(lexicon):
    def run(*words):
        return CliRunner().invoke(app, ["--kb", str(lexicon.folder), "sparql", *words]).stdout

    assert run(PARTS).split() == ["part", "cauda", "coleira"]
    assert run(PARTS, "--format", "csv").split() == ["part", "cauda", "coleira"]
    bindings = json.loads(run(PARTS, "--json"))["results"]["bindings"]
    assert bindings[0]["part"] == {"type": "literal", "value": "cauda", "xml:lang": "pt"}
    assert "ok:partOf" in run("DESCRIBE <term/pt/cauda>", "--format", "ttl")


def test_xml_results_stay_well_formed(lexicon):
    words = ["sparql", r'SELECT ("a\fb" AS ?text) {}', "--format", "xml"]
    done = CliRunner().invoke(app, ["--kb", str(lexicon.folder), *words])
    assert "".join(ElementTree.fromstring(done.stdout).itertext()) == "a b"
