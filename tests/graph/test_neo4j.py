"""A server is shared with people and other programs."""

import pytest

from ontokb import KnowledgeBase, OntokbError, Progress
from tests.support.graphs import edge, put
from tests.support.neo4j_server import free_port

pytestmark = pytest.mark.parametrize("server", ["neo4j"], indirect=True)
EVERYTHING = """MATCH (n) WHERE NOT n:Ontokb OPTIONAL MATCH (n)-[r]->()
    RETURN elementId(n) AS id, properties(n), properties(r) ORDER BY id"""


def test_nodes_of_others_are_never_touched(kb, server):
    server.run("""CREATE (:Term {lemma: 'a', lang: 'pt'})-[:PART_OF {load: 'theirs'}]->(:Term),
        (:Term {lemma: 'b', lang: 'pt'}), (:Term {lemma: 'b', lang: 'pt'}), (:Synset {source: 's'}),
        (:Source {name: 's', load: 'theirs'})""")
    before = server.run(EVERYTHING)
    for _ in range(2):
        put(kb, "s", ["a PART_OF b"])
        assert [row for row in server.run(EVERYTHING) if row in before] == before
    assert [group.total for group in kb.show("a")[0].groups] == [1]
    assert kb.compare("s", "s").total.C1 == 1
    kb.drop("s")
    assert server.run(EVERYTHING) == before


def test_edits_by_hand_are_honoured(kb, server):
    put(kb, "s", ["a PART_OF b", "a PART_OF c", "a PART_OF d", "a PART_OF typo"])
    put(kb, "ref", ["a PART_OF new"])
    revision = kb.store.revision()
    server.run("MATCH ()-[r]->({lemma: 'b'}) SET r.confidence = 0")
    server.run("MATCH ()-[r]->({lemma: 'c'}) DELETE r")
    server.run("MATCH (t {lemma: 'typo'}) SET t.lemma = 'e'")
    server.run("""MATCH (a {lemma: 'a'}), (t) WHERE t.lemma IN ['new', 'd']
        CREATE (a)-[:PART_OF {source: 's', note: 'mine'}]->(t)""")
    assert kb.store.revision() != revision
    assert kb.store.triples("s").edges.select("object", "confidence", "note").rows() == [
        ("b", 0, None),
        ("d", 1, "mine"),
        ("e", 1, None),
        ("new", 1, "mine"),
    ]
    assert kb.compare("s", "ref").total[:5] == (1, 0, 0, 3, 0)
    assert kb.show("e")[0].groups[0].total == 1
    put(kb, "s", ["a PART_OF typo"])
    assert kb.store.triples("s").edges["object"].to_list() == ["d", "new", "typo"]


def test_a_read_is_repeated_if_the_source_is_switched_under_it(kb):
    put(kb, "s", ["a PART_OF old"])
    looks = []

    def reading(view):
        if not looks:
            put(kb, "s", ["a PART_OF new"])
        looks.append(view.triples(view.catalogue.named("s")).edges["object"].to_list())
        return looks[-1]

    assert kb.store.read(reading) == ["new"]
    assert looks == [[], ["new"]]


def test_a_load_that_lost_its_lock_does_not_switch(kb, server):
    class GivenUp(Progress):
        def step(self, description, *more):
            server.run("MATCH (n:Ontokb {open: true}) SET n.open = false")
            return super().step(description, *more)

    put(kb, "s", ["a PART_OF b"])
    before, kb.progress = server.run(EVERYTHING), GivenUp()
    with pytest.raises(OntokbError, match="Nothing was changed"):
        put(kb, "s", [edge("c PART_OF d")])
    assert server.run(EVERYTHING) == before


def test_failures_to_connect_are_short_and_keep_the_password(server, ontokb, tmp_path):
    secret = "not-the-password"
    (tmp_path / "t.csv").write_text("a,part_of,b\n")
    env = server.env | {"NEO4J_PASSWORD": secret}
    error = ontokb("ingest", "t.csv", "--lang", "pt", env=env, status=1).stderr
    assert "refused the user or the password" in error
    assert len(error.splitlines()) == 1
    assert secret not in error
    port = free_port()
    for uri, message in [
        (f"bolt://127.0.0.1:{port}", "does not answer"),
        (f"neo4j://127.0.0.1:{port}", "does not answer"),
        (f"bolt://neo4j:{secret}@127.0.0.1:{port}", "go in NEO4J_USERNAME"),
        (f"127.0.0.1:{port}", "expected a Neo4j address"),
    ]:
        with (
            KnowledgeBase(tmp_path / "kb", neo4j=uri, auth=("neo4j", secret)) as kb,
            pytest.raises(OntokbError, match=message) as refusal,
        ):
            put(kb, "s", [])
        assert secret not in str(refusal.value)
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
