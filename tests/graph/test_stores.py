"""What both stores promise of keeping triples."""

import json
import threading

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from ontokb import KnowledgeBase, OntokbError, Selection
from ontokb.core.properties import KEY, PROPERTIES
from tests.support.graphs import edge, edges_of, keys, put, random_edges, stored, wordnet

AWKWARD = ["NA", "null", "1,5", "d'água", '"; MATCH (n) DELETE n', "a\\b", "{1}", "$x", "😀", "a:b"]


def test_every_property_and_any_text_comes_back(kb):
    samples = {str: "a\n“b” \\ '", int: 2**40, float: 0.1, list: ["x", "", "y, z"]}
    full = {name: samples[kind] for name, kind in PROPERTIES.items()}
    rows = [{"subject": term, "relation": "PART_OF", "object": "é" * 500} for term in AWKWARD]
    rows += [edge("a CAUSE_OF b", **full), edge("a PART_OF c", note="", patterns=[])]
    rows += [edge(f"a {name} d") for name in ("TERM", "SOURCE", "HAS_SENSE", "MATCH", "FROM")]
    source = put(kb, "all", rows)
    assert (source.triples, source.terms) == (17, 15)
    assert_frame_equal(kb.store.triples("all").edges, edges_of(rows).sort(KEY))
    assert stored(kb, "all") == keys(edges_of(rows))
    assert kb.cypher("MATCH ()-[r:CAUSE_OF]->() RETURN r") == [
        {"r": {"type": "CAUSE_OF", "source": "all"} | full}
    ]
    assert [kb.show(term)[0].term.lemma for term in AWKWARD] == AWKWARD
    assert [len(group.edges) for group in kb.show("d")[0].groups] == [1] * 5


def test_sources_are_added_replaced_and_dropped_apart(kb):
    revisions, sets = {kb.store.revision()}, {}
    small = random_edges(4, 12, range(50, 70)).with_columns(lin=0.5, patterns=pl.lit(["p"]))
    for name, edges in [
        ("a", random_edges(1, 400, range(60))),
        ("b", small),
        ("c", edges_of(["t1 NEW t2"])),
        ("a", random_edges(2, 30, range(20))),
    ]:
        put(kb, name, edges)
        sets[name] = keys(edges)
        assert {name: stored(kb, name) for name in sets} == sets
        assert kb.store.revision() not in revisions
        revisions.add(kb.store.revision())
        assert kb.store.revision() in revisions
    assert kb.drop("a").triples == len(sets["a"])
    kb.drop("b")
    assert [source.name for source in kb.sources()] == ["c"]
    assert kb.cypher("MATCH (t:Term) RETURN count(t) AS n") == [{"n": 2}]
    kb.drop("c")
    assert kb.cypher("MATCH (t:Term) RETURN count(t) AS n") == [{"n": 0}]


def test_a_wordnet_keeps_its_synsets(kb):
    rows, net = wordnet({"1": ["cão", "perro"], "2": ["animal"], "3": ["só"]}, [("2", "1")])
    for _ in range(2):
        assert put(kb, "net", rows, net)[3:6] == (3, 4, 3)
    for part, table in vars(kb.store.triples("net").wordnet).items():
        assert_frame_equal(table, getattr(net, part), check_row_order=False)
    assert kb.show("só")[0].senses == (("net", "3", "NOUN", "gloss of 3"),)
    assert kb.cypher("MATCH (s:Synset) RETURN count(s) AS n") == [{"n": 3}]


def test_edges_come_in_one_order_and_from_one_state(kb):
    sets = {name: random_edges(name, 50, range(20), ("pt", "it")) for name in "ba"}
    for name, edges in sets.items():
        put(kb, name, edges)
    everything = pl.concat(sets[n].sort(KEY).with_columns(source=pl.lit(n)) for n in "ab")
    chosen = pl.concat(kb.edges(Selection(("b",), ("part_of",), ("pt",), 0.3)))
    wanted = {"source": "b", "relation": "PART_OF", "subject_lang": "pt", "object_lang": "pt"}
    assert_frame_equal(chosen, everything.filter(pl.col("confidence") >= 0.3, **wanted))
    batches = kb.edges()
    first = next(batches)
    put(kb, "b", ["x PART_OF y"])
    assert_frame_equal(pl.concat([first, *batches]), everything)


def test_names_are_any_text(kb):
    names = sorted(["../x", "CON", "con", "a/b\\c:*?", "ação ' ` \"", "."])
    for name in names:
        put(kb, name, ["a PART_OF b"])
    assert [source.name for source in kb.sources()] == names
    assert [path.name for path in kb.folder.parent.iterdir()] == [".ontokb"]
    for name in ("", " ", "a\nb", "x" * 201):
        with pytest.raises(OntokbError, match="cannot name a source"):
            put(kb, name, ["a PART_OF b"])


def test_what_no_store_can_hold_changes_nothing(kb):
    put(kb, "a", ["a PART_OF b"])
    for row in ("a X`]->() b", f"a PART_OF {'b' * 501}"):
        with pytest.raises(OntokbError, match=r"no edge type|over 500"):
            put(kb, "a", [row])
    assert stored(kb, "a") == [("pt", "a", "PART_OF", "pt", "b")]


def test_reading_what_does_not_exist_creates_nothing(kb, server, command):
    assert kb.sources() == json.loads(command("sources", "--json")) == []
    for read in (kb.show, kb.search, kb.drop, kb.source, lambda _: kb.edges()):
        with pytest.raises(OntokbError, match=r"no knowledge base here yet. Make one with"):
            read("cão")
    assert not kb.folder.exists()
    assert not server or not server.run("MATCH (n) RETURN n")


def test_a_newer_format_is_refused(kb, server):
    put(kb, "a", ["a PART_OF b"])
    kb.close()
    if server:
        server.run("MATCH (n:Ontokb {id: 'format'}) SET n.version = 2")
    else:
        (kb.folder / "ontokb.json").write_text('{"format": 2}')
    for use in (kb.sources, lambda: put(kb, "b", [])):
        with pytest.raises(OntokbError, match=r"has format 2.*Upgrade"):
            use()


def test_readers_see_each_rebuild_whole(kb, server):
    versions = [[f"hub PART_OF {v}{i}" for i in range(30)] + [f"{v} CAUSE_OF hub"] for v in "abcd"]
    put(kb, "s", versions[0])
    seen, finished = [], threading.Event()

    def look():
        while not finished.wait(0.02):
            try:
                groups = kb.show("hub")[0].groups
                ends = {e.other_than(("hub", "pt")).lemma[0] for g in groups for e in g.edges}
                seen.append((len(ends), [group.total for group in groups]))
            except Exception as error:
                seen.append(error)

    readers = [threading.Thread(target=look) for _ in range(3)]
    for reader in readers:
        reader.start()
    try:
        with KnowledgeBase(kb.folder, neo4j=kb._neo4j, auth=kb._auth) as writer:
            for rows in versions[1:]:
                put(writer, "s", rows)
    finally:
        finished.set()
        for reader in readers:
            reader.join()
    assert seen
    assert [sight for sight in seen if sight != (1, [30, 1])] == []
    assert kb.search("d1")[0] == ("d1", "pt", 1)
