"""What ontokb writes, it reads back unchanged, and so do other programs."""

import csv

import networkx
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from ontokb import KnowledgeBase
from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.sources import Source
from ontokb.core.terms import normalise
from ontokb.core.triples import EDGES, TripleSet, oriented
from ontokb.triplesets.reading import read_triples
from ontokb.triplesets.writing import write_triples

PIECES = [*"aÉç'\"=+-@#,;|\\<&:.%/ 1", "::", " | ", "NA", "null", "漢", "😀", "subject", '":null']
PIECES += ["PART_OF", "sep=;", "]]>"]
TERMS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).map(normalise)
TEXTS = st.lists(st.sampled_from([*PIECES, "\n", "\t", "_x0041_"]), max_size=5).map("".join)
LANGS = st.sampled_from(["pt", "en"])
ROWS = st.fixed_dictionaries(
    {
        "subject": TERMS.filter(bool),
        "object": TERMS.filter(bool),
        "subject_lang": LANGS,
        "object_lang": LANGS,
        "relation": st.sampled_from(["HYPERNYM_OF", "SYNONYM_OF", "PURPOSE_OF", "X_1", "TYPE"]),
        "confidence": st.integers(0, 997).map(lambda n: round(n / 997, 12)),
        "method": st.sampled_from(["pattern", "imported"]),
    },
    optional={
        "subject_pos": st.sampled_from(["NOUN", "PROPN", "VERB"]),
        "resources": st.integers(1, 10),
        "mentions": st.integers(0, 10**6),
        "npmi": st.sampled_from([-0.25, 1e-9, 0.0]),
        "sentence": TEXTS.map(str.strip).filter(bool),
        "patterns": st.lists(TERMS.filter(bool), min_size=1, max_size=3),
    },
)


def edges_of(rows, inventory):
    return oriented(pl.DataFrame(rows, EDGES), inventory.symmetric).unique(KEY).sort(KEY)


def row(subject, relation, target, **properties):
    usual = {"subject_lang": "pt", "object_lang": "pt", "confidence": 1.0, "method": "imported"}
    return usual | {"subject": subject, "relation": relation, "object": target} | properties


@pytest.mark.parametrize("suffix", [".csv", ".tsv.gz", ".xlsx", ".jsonl", ".graphml", ".txt"])
@settings(max_examples=15)
@given(rows=st.lists(ROWS, min_size=1, max_size=8))
def test_any_edges_come_back(tmp_path_factory, inventory, suffix, rows):
    edges, path = edges_of(rows, inventory), tmp_path_factory.mktemp("out") / f"a{suffix}"
    assert write_triples(edges.iter_slices(3), path, inventory) == edges.height
    found = read_triples([path], "pt", inventory).triples.edges.sort(KEY)
    kept = [*KEY, "confidence", "resources"] if suffix == ".txt" else list(EDGES)
    assert_frame_equal(found.select(kept), edges.select(kept), check_exact=True)


@settings(max_examples=6)
@given(
    rows=st.lists(ROWS, min_size=1, max_size=12),
    suffix=st.sampled_from([".ttl", ".rdf", ".jsonld"]),
)
def test_the_ontolex_export_restores_every_property(tmp_path_factory, inventory, rows, suffix):
    edges, folder = edges_of(rows, inventory), tmp_path_factory.mktemp("out")
    with KnowledgeBase(folder / "kb") as kb:
        with kb._writing():
            kb.store.replace(Source("a", "mul", "imported"), TripleSet(edges), kb.progress)
        kb.export(folder / f"a{suffix}", min_confidence=0)
    found = read_triples([folder / f"a{suffix}"], None, inventory).triples.edges
    assert_frame_equal(found.sort(KEY), edges, check_exact=True)


@pytest.mark.parametrize("profile", ["owl", "skos"])
def test_the_other_profiles_come_back(tmp_path, inventory, profile):
    rows = [
        row("ave", "HYPERNYM_OF", "galo", confidence=0.9),
        row("cidade", "HYPERNYM_OF", "Porto", object_pos="PROPN", subject_pos="NOUN"),
        row("Porto", "PART_OF", "Portugal", object_pos="PROPN", subject_pos="PROPN"),
        row("asa", "PART_OF", "ave", confidence=0.99),
        row("cantar", "PURPOSE_OF", "bico", confidence=0.85, subject_pos="VERB"),
        row("ave", "SYNONYM_OF", "pássaro"),
        row("ave", "RELATED_TO", "ovo"),
        row("ave", "FEARS", "gato"),
    ]
    edges = edges_of(rows, inventory)
    write_triples([edges], tmp_path / "a.csv", inventory)
    with KnowledgeBase(tmp_path / "kb") as kb:
        kb.ingest(tmp_path / "a.csv")
        kb.export(tmp_path / "a.ttl", profile=profile)
    reading = read_triples([tmp_path / "a.ttl"], None, inventory)
    kept = list(EDGES if profile == "owl" else KEY)
    assert_frame_equal(reading.triples.edges.sort(KEY).select(kept), edges.select(kept))
    assert reading.undefined == 0


def test_papel_names_follow_the_parts_of_speech(tmp_path, inventory):
    rows = [
        row("cortar", "PURPOSE_OF", "faca de pão", subject_pos="VERB", object_pos="NOUN"),
        row(
            "corte",
            "PURPOSE_OF",
            "Excalibur",
            subject_pos="NOUN",
            object_pos="PROPN",
            note="fig.;;",
        ),
        row("país", "HYPERNYM_OF", "Peru", resources=2),
    ]
    write_triples([edges_of(rows, inventory)], tmp_path / "a.txt", inventory)
    assert (tmp_path / "a.txt").read_text(encoding="utf-8").splitlines() == [
        "cortar FINALIDADE_DE faca_de_pão",
        "corte FAZ_SE_COM Excalibur :: fig.;;",
        "país HIPERONIMO_DE Peru\t2",
    ]


def test_other_programs_read_text_and_no_formula(tmp_path, inventory):
    edges = edges_of([row("=1+1", "PART_OF", "<a&b>", confidence=0.5)], inventory)
    for suffix in (".csv", ".xlsx", ".graphml"):
        write_triples([edges], tmp_path / f"a{suffix}", inventory)
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["subject"] == "'=1+1"
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    [(start, end, data)] = graph.edges(data=True)
    assert (graph.nodes[start]["label"], graph.nodes[end]["label"]) == ("=1+1", "<a&b>")
    assert (data["relation"], data["confidence"]) == ("PART_OF", 0.5)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".graphml", ".txt"])
def test_a_failed_write_leaves_the_old_file(tmp_path, inventory, suffix):
    def failing():
        yield edges_of([row("a", "PART_OF", "b")], inventory)
        raise OntokbError("stopped")

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    with pytest.raises(OntokbError, match="stopped"):
        write_triples(failing(), path, inventory)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
