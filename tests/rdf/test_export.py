import gzip

import polars as pl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from pyoxigraph import NamedNode
from rdflib import RDF, RDFS, Literal, Namespace
from rdflib.compare import isomorphic
from typer.testing import CliRunner

from ontokb import KnowledgeBase, OntokbError
from ontokb.cli.app import app
from ontokb.core.properties import KEY
from ontokb.core.resources import shipped
from ontokb.core.vocabulary import OK, PREFIXES
from ontokb.rdf import choosing, iris
from tests.support.lexicon import AWKWARD, FULL, REFERENCE, WIKI, edge, fill, reject, store

SUFFIXES = [".ttl", ".nt", ".rdf", ".jsonld"]
PROFILES = ["ontolex", "owl", "skos"]
ok, lexinfo, vartrans = (Namespace(PREFIXES[p]) for p in ("ok", "lexinfo", "vartrans"))
term = Namespace("https://ontokb.example/kb/term/pt/")


@given(st.lists(st.text(st.characters(codec="utf-8")) | st.sampled_from([*AWKWARD, ".", ".~"])))
def test_any_text_has_a_valid_iri_of_its_own(texts):
    steps = [iris.segment(text) for text in texts]
    assert iris.segments(pl.Series(texts, dtype=pl.String)).to_list() == steps
    assert [iris.text_of(step) for step in steps] == texts
    for step in steps:
        assert NamedNode(f"https://example.org/{step}")
        assert step not in (".", "..")
        assert not set(step) & set("/#?")


def test_iris_are_readable():
    assert iris.term_path("pt", "pé d'água") == "term/pt/pé_d'água"


@pytest.mark.parametrize("profile", PROFILES)
def test_every_syntax_holds_the_same_graph(lexicon, tmp_path, profile):
    graphs = []
    for suffix in SUFFIXES:
        lexicon.export(tmp_path / f"out{suffix}", profile=profile)
        graphs.append(rdflib.Graph().parse(tmp_path / f"out{suffix}"))
    assert len(graphs[0]) > 100
    assert all(isomorphic(graphs[0], other) for other in graphs[1:])


def test_ontolex_states_an_edge_twice(lexicon):
    graph = lexicon.to_rdflib(sources="wiki")
    assert (term.animal, ok.hypernymOf, term["cão"]) in graph
    relation = graph.value(None, ok.sentence, Literal(FULL["sentence"], lang="pt"))
    assert graph.value(relation, vartrans.source) == term["animal/sense"]
    assert graph.value(relation, vartrans.category) == lexinfo.hyponym
    assert graph.value(relation, lexinfo.confidence).toPython() == 0.97
    labels = {graph.value(t, RDFS.label) for t in graph.objects(term["símbolo"], ok.hypernymOf)}
    assert labels == {Literal(lemma, lang="pt") for lemma in AWKWARD}


@pytest.mark.parametrize(
    ("source", "name"), [("wiki", "approximateSynonym"), ("reference", "synonym")]
)
def test_only_imported_synonymy_is_exact(lexicon, source, name):
    graph = lexicon.to_rdflib(sources=source, relations="synonym_of")
    assert list(graph.objects(None, vartrans.category)) == [lexinfo[name]]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ingesting_an_export_restores_every_edge_and_property(lexicon, tmp_path, suffix):
    lexicon.export(tmp_path / f"wiki{suffix}", sources="wiki", min_confidence=0)
    with KnowledgeBase(tmp_path / "copy") as copy:
        copy.ingest([tmp_path / f"wiki{suffix}"], name="wiki")
        assert_frame_equal(
            copy.store.triples("wiki").edges.sort(KEY),
            lexicon.store.triples("wiki").edges.sort(KEY),
            check_exact=True,
        )


@pytest.mark.parametrize("profile", PROFILES)
def test_equal_knowledge_bases_give_equal_bytes(kb, lexicon, tmp_path, profile, monkeypatch):
    store(store(kb, "reference", REFERENCE[::-1], "imported"), "wiki", WIKI[::-1])
    for suffix in (".ttl", ".rdf"):
        lexicon.export(tmp_path / f"first{suffix}", profile=profile)
        with monkeypatch.context() as patch:
            patch.setattr(choosing, "BATCH", 7)
            kb.export(tmp_path / f"second{suffix}", profile=profile)
        first, second = (tmp_path / f"{name}{suffix}" for name in ("first", "second"))
        assert first.read_bytes() == second.read_bytes()


def test_the_vocabulary_describes_every_name_used(lexicon):
    described = set(rdflib.Graph().parse(shipped("ontology") / "ontokb.ttl").subjects(RDF.type))
    used = {node for p in PROFILES for triple in lexicon.to_rdflib(profile=p) for node in triple}
    assert {node for node in used if node.startswith(OK)} - described == {ok.LIKES_2}


def test_what_is_left_out(tmp_path):
    kb = fill(KnowledgeBase(tmp_path / "kb"))
    everything, out = len(WIKI) + len(REFERENCE), tmp_path / "out.nt"
    assert kb.export(out) == (everything - 1, 1, 0, 0)
    assert "coisa" not in out.read_text("utf-8")
    assert kb.export(out, min_confidence=0) == (everything, 0, 0, 0)
    assert kb.export(out, min_confidence=0.6).triples == everything - 2
    assert kb.export(out, langs="en").triples == 1
    reject(kb, edge("cauda", "PART_OF", "cão"))
    for path in (out, tmp_path / "out.tsv"):
        assert kb.export(path, min_confidence=0) == (everything - 1, 0, 1, 0)
        assert "coleira" in path.read_text("utf-8")
        assert "cauda" not in path.read_text("utf-8")


@pytest.mark.parametrize("profile", PROFILES)
def test_an_export_may_be_empty(lexicon, profile):
    graph = lexicon.to_rdflib(sources="wiki", min_confidence=1, profile=profile)
    assert list(graph.objects(None, rdflib.VOID.entities)) == [Literal(0)]


def test_xml_gets_a_space_for_a_character_that_it_cannot_hold(tmp_path):
    kb = store(KnowledgeBase(tmp_path / "kb"), "a", [edge("a", "PART_OF", "b", sentence="a\x0cb")])
    for name, sentence in (("out.rdf", "a b"), ("out.ttl", "a\x0cb")):
        kb.export(tmp_path / name)
        assert [
            str(s) for s in rdflib.Graph().parse(tmp_path / name).objects(None, ok.sentence)
        ] == [sentence]


def test_base_and_compression(lexicon, tmp_path):
    lexicon.export(tmp_path / "OUT.NT.gz", base="https://example.org/words")
    text = gzip.decompress((tmp_path / "OUT.NT.gz").read_bytes()).decode()
    assert "<https://example.org/words/term/pt/cão>" in text
    assert "ontokb.example/kb" not in text


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("out.doc", {}, "extension picks the format"),
        ("out.csv", {"profile": "owl"}, "profile is RDF"),
        ("out.ttl", {"profile": "obo"}, "no profile"),
        ("out.ttl", {"sources": "wikki"}, "no source named"),
        ("out.ttl", {"relations": "hipernym"}, "no triple passes"),
        ("out.csv", {"langs": "xx"}, "no triple passes"),
        ("out.ttl", {"base": "not an iri>"}, "no absolute IRI"),
        ("out.ttl", {"min_confidence": 80}, "between 0 and 1"),
    ],
)
def test_a_refusal_leaves_the_old_file(lexicon, tmp_path, name, options, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(OntokbError, match=cause):
        lexicon.export(tmp_path / name, **options)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_the_command_says_what_it_left_out(lexicon, tmp_path):
    done = CliRunner().invoke(app, ["--kb", str(lexicon.folder), "export", str(tmp_path / "a.owl")])
    assert done.exit_code == 0
    assert "Left out 1 extracted" in done.stderr
    assert "--min-confidence 0" in done.stderr
    assert "Left out 1 to break hypernym cycles" in done.stderr
