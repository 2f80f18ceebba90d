"""Browsing, Cypher and the named queries give the same answers on both stores."""

import json

import pytest

from ontokb import OntokbError, Selection
from ontokb.core.resources import shipped
from ontokb.core.sources import Page
from ontokb.graph.edges import Term
from tests.support.graphs import edge, edges_of, put

EVIDENCE = {"sentence": "Os cães\x1b são animais.", "doc": "d1", "reasons": ["+ a reliable rule"]}


@pytest.fixture
def zoo(kb):
    put(
        kb,
        "zoo",
        [
            "ser HYPERNYM_OF animal",
            edge("animal HYPERNYM_OF cão", confidence=0.9, mentions=3, **EVIDENCE),
            edge("animal HYPERNYM_OF gato", confidence=0.7),
            edge("cão HYPERNYM_OF caniche", confidence=0.4),
            "cão SYNONYM_OF perro",
            "cachorro SYNONYM_OF cão",
            "cauda PART_OF cão",
            edge("bicho HYPERNYM_OF cão", subject_lang="gl", object_lang="gl"),
        ],
    )
    put(kb, "ref", ["animal HYPERNYM_OF cão", "Câmara PART_OF cidade"])
    return kb


def test_show_groups_by_relation_and_direction(zoo):
    galician, entry = zoo.show(" ca\u0303o ")
    assert (galician.term, entry.term) == (("cão", "gl"), ("cão", "pt"))
    assert [(g.role, [e.other_than(entry.term).lemma for e in g.edges]) for g in entry.groups] == [
        ("hypernym", ["animal", "animal"]),
        ("hyponym", ["caniche"]),
        ("synonym", ["cachorro", "perro"]),
        ("part", ["cauda"]),
    ]
    assert entry.groups[0].edges[1].properties == {"method": "imported", "mentions": 3} | EVIDENCE
    [chosen] = zoo.show("cão", Selection(("zoo",), ("HYPERNYM_OF",), ("pt",), 0.5))
    assert [group[:4] for group in chosen.groups] == [("HYPERNYM_OF", "in", "hypernym", 1)]
    assert zoo.show("caniche", Selection(min_confidence=0.5)) == []
    for typed, meant in [("CAO", "cão"), ("cachoro", "cachorro"), ("kaniche", "caniche")]:
        with pytest.raises(OntokbError, match=f"Did you mean: {meant}"):
            zoo.show(typed)


def test_a_hub_is_paged_with_built_sources_first(kb):
    rows = [edge(f"m SYNONYM_OF {c}{i}", confidence=i / 100) for i in range(70) for c in "az"]
    put(kb, "text", [*rows, "m PART_OF x"], kind="built")
    put(kb, "ref", ["m SYNONYM_OF sure"])
    pages = [kb.show("m", page=Page(50, offset))[0].groups[0] for offset in range(0, 200, 50)]
    assert {page.total for page in pages} == {141}
    seen = [e.other_than(("m", "pt")).lemma for page in pages for e in page.edges]
    assert seen == [*(f"{c}{i}" for i in reversed(range(70)) for c in "az"), "sure"]


def test_search_paths_and_taxonomy(zoo):
    assert zoo.search("CÁ", page=Page(3)) == [
        ("cão", "gl", 1),
        ("cão", "pt", 6),
        ("cauda", "pt", 1),
    ]
    assert zoo.search("ca", Selection(("ref",)), Page(1, 1)) == [("Câmara", "pt", 1)]
    assert zoo.search("x") == []
    gato, cauda, dog = (Term(lemma, "pt") for lemma in ("gato", "cauda", "cão"))
    assert [(e.subject.lemma, e.source) for e in zoo.path(gato, cauda)] == [
        ("animal", "zoo"),
        ("animal", "ref"),
        ("cauda", "zoo"),
    ]
    assert zoo.path(gato, cauda, Selection(min_confidence=0.8)) == []
    assert zoo.path(gato, cauda, Selection(relations=("HYPERNYM_OF",))) == []
    assert [e.source for e in zoo.between(dog, Term("animal", "pt"))] == ["ref", "zoo"]
    assert zoo.taxonomy() == [("bicho", "gl", 1), ("ser", "pt", 1)]
    assert zoo.taxonomy(None, Selection(("ref",))) == [("animal", "pt", 1)]
    assert zoo.taxonomy(Term("animal", "pt")) == [("cão", "pt", 1), ("gato", "pt", 0)]


ANSWERS = {
    """MATCH (t:Term) WHERE EXISTS { (t)-[:SYNONYM_OF]->() } AND COUNT { (t)--() } = 1
       RETURN head(collect(t.lemma)) AS first, last([1, 2]) AS final""": [
        {"first": "cachorro", "final": 2}
    ],
    "MATCH (:Term {lemma: 'perro'})-[:SYNONYM_OF*1..3]-(t) RETURN count(*)": [{"count(*)": 2}],
    """MATCH (:Term {lemma: 'ser'})-[r:HYPERNYM_OF WHERE r.confidence > 0.8]->{2,3}(t)
       RETURN DISTINCT t.lemma""": [
        {"t.lemma": "cão"},
    ],
    "MATCH (h:Term)-[r:HYPERNYM_OF]->(t:Term) WHERE r.confidence < 0.5 RETURN h.lemma, t.lemma;": [
        {"h.lemma": "cão", "t.lemma": "caniche"}
    ],
    "MATCH ()-[r:CAUSE_OF]->() RETURN count(*)": [{"count(*)": 0}],
    "MATCH ()-[r:CAUSE_OF|PART_OF|NONE]->() RETURN type(r), count(r), max(r.lin), sum(1)": [
        {"type(r)": "PART_OF", "count(r)": 2, "max(r.lin)": None, "sum(1)": 2}
    ],
    "MATCH ()-[r:PART_OF {lin: 0.5}]->(t) RETURN t": [],
    "MATCH (t {lemma: 'ser'}) RETURN t, t.colour AS `a b`, labels(t)[0] AS l // CREATE": [
        {"t": {"lang": "pt", "lemma": "ser"}, "a b": None, "l": "Term"}
    ],
    "MATCH (s:Source) RETURN collect(s.triples)[1] > 0 AS set_, 'LOAD CSV; [0]' AS text": [
        {"set_": True, "text": "LOAD CSV; [0]"}
    ],
    "RETURN substring('abc', 1, 1) AS s, split('a b', ' ')[..1] AS w, toInteger('2') AS n": [
        {"s": "b", "w": ["a"], "n": 2}
    ],
    """MATCH p = shortestPath((a:Term {lemma: 'ser'})-[:HYPERNYM_OF*]->(b:Term {lemma: 'gato'}))
       RETURN [n IN nodes(p) | n.lemma] AS terms""": [{"terms": ["ser", "animal", "gato"]}],
    """MATCH p = (:Term {lemma: 'ser'})-[:HYPERNYM_OF*1..3]->(:Term)
       return [n IN nodes(p) | n.lemma] AS terms ORDER BY length(p) DESC LIMIT 1""": [
        {"terms": ["ser", "animal", "cão", "caniche"]}
    ],
}


def test_cypher(zoo):
    assert {query: zoo.cypher(query) for query in ANSWERS} == ANSWERS
    with pytest.raises(OntokbError, match="the query failed"):
        zoo.cypher("MATCH (t RETURN t")
    with pytest.raises(OntokbError, match="needs a value"):
        zoo.cypher("RETURN $absent")


def test_each_engine_refuses_a_write_by_itself(zoo):
    with pytest.raises(OntokbError, match=r"(?i)read"):
        zoo.store.read(lambda view: view.rows("MATCH (t:Term) DETACH DELETE t", {}))
    assert zoo.show("cão")


def test_named_queries(zoo):
    def run(name, **parameters):
        return [tuple(row.values()) for row in zoo.run(name, **parameters)]

    assert run("ancestors", term="cão", lang="pt") == [("animal", "pt", 1), ("ser", "pt", 2)]
    assert run("ancestors", term="cão", source="ref") == [("animal", "pt", 1)]
    assert run("descendants", term="ser", min_confidence="0.8") == [
        ("animal", "pt", 1),
        ("cão", "pt", 2),
    ]
    assert run("co_hyponyms", term="gato") == [("cão", "pt", 1, "animal")]
    assert run("common-ancestors", term="caniche", other="gato", limit=1) == [
        ("animal", "pt", 2, 1)
    ]
    assert run("shortest-path", term="cauda", other="perro") == [
        (2, ["cauda", "cão", "perro"], ["PART_OF", "SYNONYM_OF"])
    ]
    assert run("shortest-path", term="cauda", other="cauda") == []
    assert run("shortest-path", term="cauda", other="cidade") == run("cycles") == []
    assert run("agreement", relation="hypernym_of") == [
        ("animal", "HYPERNYM_OF", "cão", "pt", 2, 0.9)
    ]
    put(zoo, "loops", ["cão HYPERNYM_OF ser", "gato HYPERNYM_OF animal"])
    assert run("cycles") == [
        (2, "animal", "gato", "animal", "pt"),
        (3, "animal", "ser", "cão", "pt"),
    ]
    assert run("cycles-through", term="ser") == [(3, "animal", "pt")]
    for wrong in ({}, {"term": "a", "limit": "x"}, {"term": "a", "depth": 1}):
        with pytest.raises(OntokbError, match=r"is missing|must be a number|no parameter"):
            zoo.run("ancestors", **wrong)


def test_named_queries_finish_where_paths_are_countless(kb):
    put(
        kb,
        "s",
        edges_of([f"t{a} HYPERNYM_OF t{b}" for a in range(30) for b in range(30) if a != b]),
    )
    for query in kb.queries():
        terms = dict(zip(query.required, ("t1", "t2"), strict=False))
        assert kb.run(query.name, **terms) or query.name == "agreement"


def test_each_file_runs_in_neo4j_as_it_is_pasted(neo4j_server):
    for file in shipped("cypher").glob("*.cypher"):
        parameters, query = file.read_text(encoding="utf-8").split(":param ")[1].split(";")
        [row] = neo4j_server.run(f"RETURN {parameters} AS parameters")
        assert neo4j_server.run(query, **row["parameters"]) == []


def test_commands(zoo, command):
    shown = command("show", "cão", "--lang", "pt", "-n", 1, "--source", "zoo")
    assert (
        "0.90  animal  zoo, 3 mentions\n        “Os cães  são animais.” d1\n        + a reliable"
        in shown
    )
    assert "1 more: --relation SYNONYM_OF --page 2" in shown
    [entry] = json.loads(command("show", "cão", "-r", "synonym_of", "-n", 1, "--page", 2, "--json"))
    assert [edge["object"] for edge in entry["relations"][0]["edges"]] == ["perro"]
    query = "MATCH (t:Term) WHERE t.lemma = $l RETURN t.lang LIMIT $n"
    rows = command("cypher", query, "-p", "l=ser", "-p", "n=1", "--json")
    assert json.loads(rows) == [{"t.lang": "pt"}]
    assert command("query", "ancestors", "term=animal").split()[3:] == ["ser", "pt", "1"]
    assert "shortest-path" in command("query")
    command("drop", "zoo")
    assert command("sources").splitlines()[1].split() == ["ref", "pt", "imported", "2", "4"]
