import json
import random

import polars as pl
import pytest

from ontokb import OntokbError, Selection
from ontokb.core.properties import KEY
from ontokb.core.sources import Page
from ontokb.evaluate.judgements import JUDGEMENTS, Judgements
from ontokb.graph import entailment
from ontokb.kb.querying import EVERYTHING
from tests.support.graphs import (
    classify,
    edge,
    edges_of,
    put,
    random_edges,
    tallied,
    tally,
    wordnet,
)


def check(kb, name, reference, expected, selection=EVERYTHING):
    comparison = kb.compare(name, reference, selection)
    assert tallied(comparison) == tally(expected)
    assert comparison.total.triples == len(expected)
    listed = kb.classified(name, reference, selection=selection).table
    rows = listed.select(*KEY, "class", "entailed", "contradicted").rows()
    assert sorted(rows) == sorted(key + marks for key, marks in expected.items())


@pytest.mark.parametrize("seed", range(3))
def test_random_graphs_agree_with_brute_force(kb, seed, monkeypatch):
    monkeypatch.setattr(entailment, "_BITS", 4)
    langs = ("pt", "it")[: 1 + seed % 2]
    ours = random_edges(seed, 500, range(30), langs)
    theirs = random_edges(seed + 100, 90 * (seed + 1), range(8, 34), langs)
    put(kb, "bystander", random_edges(seed + 200, 100, range(40)))
    put(kb, "ours", ours)
    put(kb, "theirs", theirs)
    expected = classify(ours, theirs)
    assert len(set().union(*tally(expected).values())) == 7, "each class and mark occurs"
    check(kb, "ours", "theirs", expected)
    check(kb, "theirs", "theirs", classify(theirs, theirs))
    chosen = ours.filter(pl.col("confidence") >= 0.5, relation="HYPERNYM_OF")
    selection = Selection(relations=("hiperonimo_de",), min_confidence=0.5)
    check(kb, "ours", "theirs", classify(chosen, theirs), selection)


def test_random_wordnet_agrees_with_brute_force(kb):
    chance = random.Random(1)
    synsets = {f"s{i}": [f"t{n}" for n in chance.sample(range(40), i % 3)] for i in range(40)}
    links = {tuple(chance.sample(sorted(synsets), 2)) for _ in range(35)}
    rows, net = wordnet(synsets, sorted(links))
    ours = random_edges(1, 900, range(45))
    put(kb, "ours", ours)
    put(kb, "net", rows, net)
    expected = classify(ours, edges_of(rows), net)
    assert tally(expected)["HYPERNYM_OF"]["entailed"]
    check(kb, "ours", "net", expected)


def test_a_chain_in_a_wordnet_keeps_to_one_sense(kb):
    synsets = {
        "1": ["animal"],
        "2": ["macaco"],
        "3": ["sagui"],
        "4": ["ferramenta"],
        "5": ["macaco"],
    }
    put(kb, "net", *wordnet(synsets, [("1", "2"), ("2", "3"), ("4", "5")]))
    put(kb, "ours", ["animal HYPERNYM_OF sagui", "ferramenta HYPERNYM_OF sagui"])
    [entailed] = kb.classified("ours", "net", "Entailed")
    assert (entailed.edge.subject.lemma, entailed.category) == ("animal", "C3")


def test_empty_sources_compare(kb):
    put(kb, "none", [])
    put(kb, "one", ["a PART_OF b"])
    assert kb.compare("none", "one").total.triples == len(kb.suggest("none", "one")) == 0
    assert kb.compare("one", "none").total.C5 == 1
    with pytest.raises(OntokbError, match="no class 'C9'"):
        kb.classified("one", "none", "C9")
    with pytest.raises(OntokbError, match=r"no source named 'nine'. The sources are: none, one"):
        kb.compare("one", "nine")


@pytest.fixture
def lexicon(kb):
    put(kb, "ref", ["ser HYPERNYM_OF animal", "animal HYPERNYM_OF cão", "cão MEMBER_OF matilha"])
    put(
        kb,
        "ours",
        [
            edge("cão PART_OF matilha"),
            edge("ser HYPERNYM_OF cão"),
            edge("cão HYPERNYM_OF animal"),
            edge(
                "animal HYPERNYM_OF gato", confidence=0.9, sentence="O gato é um animal.", doc="d1"
            ),
            edge("animal HYPERNYM_OF lobo", confidence=0.95),
            edge("animal HYPERNYM_OF mesa", confidence=0.85),
            edge("animal HYPERNYM_OF pedra", confidence=0.5),
        ],
    )
    return kb


def test_suggestions_are_new_confident_and_not_rejected(lexicon):
    def objects(listing):
        return [triple.edge.object.lemma for triple in listing]

    assert objects(lexicon.suggest("ours", "ref")) == ["lobo", "gato", "mesa"]
    verdict = {"reviewer": "a", "label": 0, "scale": 3}
    judged = edges_of(["animal HYPERNYM_OF mesa"]).row(0, named=True) | verdict
    Judgements(lexicon.folder).add(pl.from_dicts([judged], JUDGEMENTS))
    assert objects(lexicon.suggest("ours", "ref")) == ["lobo", "gato"]
    assert objects(t for t in lexicon.classified("ours", "ref") if t.edge.rejected) == ["mesa"]
    assert objects(lexicon.suggest("ours", "ref", Selection()).page(Page(2, 1))) == [
        "gato",
        "pedra",
    ]
    put(lexicon, "ref", ["animal HYPERNYM_OF lobo"])
    assert "lobo" not in objects(lexicon.suggest("ours", "ref"))


def test_commands(lexicon, command, tmp_path):
    counts = json.loads(command("compare", "ours", "ref", "--json"))
    marks = {"entailed": 1, "contradicted": 1}
    assert counts["total"] == {"C1": 1, "C2": 1, "C3": 1, "C4": 4, "C5": 0} | marks
    assert list(counts["relations"]) == ["HYPERNYM_OF", "PART_OF"]
    assert "57.1%  C4" in command("compare", "ours", "ref")
    assert "cão HYPERNYM_OF animal [C2]" in command(
        "compare", "ours", "ref", "--list", "contradicted"
    )
    assert "“O gato é um animal.” d1" in command("suggest", "ours", "ref")
    command(
        "compare", "ours", "ref", "--list", "c4", "--min-confidence", 0.9, "-o", tmp_path / "c4.csv"
    )
    lexicon.ingest([tmp_path / "c4.csv"], name="back")
    back = lexicon.store.triples("back").edges
    assert back.select("object", "note").rows() == [("gato", "C4"), ("lobo", "C4")]
