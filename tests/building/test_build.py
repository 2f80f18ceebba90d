import os
from contextlib import contextmanager

import polars as pl
import pytest

from ontokb import Document, KnowledgeBase, OntokbError, Progress, Selection
from ontokb.text.corpus import Corpus
from ontokb.text.shelf import Shelf

pytestmark = pytest.mark.usefixtures("annotated")
OWN_RULE = """
rule greeting
  match animal:term "saudou o" other:term
  gives animal GREETER_OF other
  reliability 0.8
  example "A truta saudou o peixe."
    + truta GREETER_OF peixe
"""


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb") as opened:
        yield opened


def edges(kb, name):
    return pl.concat(kb.edges(Selection(sources=(name,)))).drop("source").rows(named=True)


def shard_files(kb):
    return set(kb.folder.glob("corpora/shards/*"))


class Interrupting(Progress):
    """Presses Ctrl-C when two shards are done."""

    done = 0

    @contextmanager
    def step(self, description, total=None, unit=""):
        def advance(amount):
            self.done += 1
            if self.done == 2:
                raise KeyboardInterrupt

        yield advance


def test_a_build_stores_scored_triples_and_its_corpus(kb, corpus_file):
    built = kb.build(corpus_file, "pt")
    assert (built.source.name, built.source.lang, built.source.documents) == ("fauna", "pt", 12)
    [otter] = [edge for edge in edges(kb, "fauna") if edge["object"] == "lontra"]
    assert (otter["subject"], otter["relation"], otter["mentions"]) == (
        "mamífero",
        "HYPERNYM_OF",
        3,
    )
    assert 0 < otter["confidence"] < 1
    assert otter["cocitation"] == 1
    assert sum(found.triples for found in built.relations) == built.source.triples
    corpus = Corpus.open(kb.folder, built.source.corpus)
    assert sum(len(shard.word) for shard in corpus.shards()) == built.source.tokens == 120
    assert corpus.mentions().collect().height == 12


def test_the_size_of_shards_changes_nothing(kb, documents, monkeypatch):
    kb.build(documents, "pt", name="whole")
    monkeypatch.setattr("ontokb.kb.mining.SHARD_SIZE", 100)
    kb.build(iter(documents), "pt", name="cut", jobs=1)
    assert len(shard_files(kb)) == 5
    assert edges(kb, "cut") == edges(kb, "whole")


def test_adding_documents_annotates_only_those(kb, documents, annotated, small_shards, tmp_path):
    kb.build(documents[1:-1], "pt", jobs=1)
    annotated.clear()
    renamed = [document._replace(id=document.id.upper()) for document in documents]
    again = kb.build(renamed, "pt", jobs=1)
    assert annotated == [renamed[0].id, renamed[-1].id]
    assert (again.reused, again.replaced.documents) == (10, 10)
    with KnowledgeBase(tmp_path / "fresh") as fresh:
        assert fresh.build(renamed, "pt", jobs=1).source == again.source
    assert shard_files(kb) == set(Corpus.open(kb.folder, again.source.corpus).shard_files)


def test_editing_a_grammar_annotates_nothing(kb, documents, annotated, tmp_path):
    documents.append(Document("last", "A lontra saudou o peixe."))
    kb.build(documents, "pt")
    annotated.clear()
    (grammars := tmp_path / "own").mkdir()
    (grammars / "own.grammar").write_text(OWN_RULE, encoding="utf-8")
    built = kb.build(documents, "pt", grammars=grammars)
    assert annotated == []
    assert "GREETER_OF" in {found.relation for found in built.relations}


def test_an_interrupted_build_changes_nothing_and_resumes(kb, documents, annotated, small_shards):
    before = kb.build(documents[-1], "pt").source
    with (
        KnowledgeBase(kb.folder, progress=Interrupting()) as other,
        pytest.raises(KeyboardInterrupt),
    ):
        other.build(documents, "pt", jobs=1)
    assert kb.sources() == [before]
    kb.build(documents[-2], "pt", name="meanwhile")
    assert kb.build(documents, "pt", jobs=1).source.documents == 12
    assert sorted(annotated) == sorted(document.id for document in documents)


def test_a_damaged_shard_is_made_again(kb, documents):
    first = kb.build(documents, "pt").source
    [file] = shard_files(kb)
    file.write_bytes(file.read_bytes()[:100])
    again = kb.build(documents, "pt")
    assert (again.source, again.reused) == (first, 0)


def test_shards_go_when_no_source_of_any_store_uses_them(kb, documents):
    elsewhere = kb.build(documents[:2], "pt", name="elsewhere").source
    Shelf(kb.folder).keep("another store", [elsewhere.corpus])
    kept = shard_files(kb)
    for name in ("one", "two"):
        kb.build(documents[2:], "pt", name=name)
    (abandoned := kb.folder / "corpora" / "shards" / "old.parquet").touch()
    os.utime(abandoned, (0, 0))
    kb.drop("elsewhere")
    kb.drop("one")
    assert len(shard_files(kb)) == 2
    kb.drop("two")
    assert shard_files(kb) == kept


def test_first_sentences_are_not_taken_for_whole_texts(kb):
    text = Document("d", "A truta é um peixe. A lontra é um mamífero.")
    tokens = [kb.build(text, "pt", first_sentence=cut).source.tokens for cut in (True, False, True)]
    assert tokens == [6, 12, 6]


def test_half_an_emoji_in_a_string_does_no_harm(kb):
    assert kb.build(Document("d", "A truta é um peixe. \ud83d"), "pt").source.triples == 1


def test_each_language_gets_its_own_grammar_and_model(kb):
    texts = [
        "A lontra é um mamífero. Vive nos rios e nos lagos, onde se alimenta de peixes.",
        "The otter is a mammal. It lives in rivers and lakes, where it feeds on fish.",
    ]
    built = kb.build([Document(text[:3], text) for text in texts], "auto", jobs=1)
    found = {(edge["object_lang"], edge["object"]) for edge in edges(kb, "documents")}
    assert built.source.lang == "mul"
    assert found >= {("pt", "lontra"), ("en", "otter")}


def test_text_with_no_relation_builds_an_empty_source(kb):
    built = kb.build(Document("d", "Choveu."), "pt")
    assert (built.source.triples, built.relations) == (0, [])


def test_the_reference_is_stored_beside_the_source(kb, documents, tmp_path):
    (reference := tmp_path / "known.tsv").write_text("peixe\tHYPERNYM_OF\ttruta\n")
    assert kb.build(documents, "pt", reference=reference).reference.triples == 1
    assert [source.name for source in kb.sources()] == ["documents", "known"]
    with pytest.raises(OntokbError, match="another --name"):
        kb.build(documents, "pt", name="known", reference=reference)


def test_no_source_of_the_other_kind_is_replaced_by_a_default_name(kb, corpus_file, tmp_path):
    (known := tmp_path / "fauna.tsv").write_text("peixe\tHYPERNYM_OF\ttruta\n")
    kb.ingest(known, lang="pt")
    with pytest.raises(OntokbError, match="ingested source is named fauna"):
        kb.build(corpus_file, "pt")
    kb.build(corpus_file, "pt", name="fauna")
    with pytest.raises(OntokbError, match="would replace the built source fauna"):
        kb.build(corpus_file, "pt", name="other", reference=known)


@pytest.mark.parametrize("before", [[], ["ave"]], ids=["new", "replaced"])
def test_a_reference_is_undone_with_its_build(kb, documents, tmp_path, monkeypatch, before):
    reference = tmp_path / "known.tsv"
    for subject in before:
        reference.write_text(f"{subject}\tHYPERNYM_OF\tmelro\n")
        kb.ingest(reference, lang="pt")
    reference.write_text("peixe\tHYPERNYM_OF\ttruta\n")
    replace = kb.store.replace

    def interrupted(source, *rest):
        if source.kind == "built":
            raise KeyboardInterrupt
        return replace(source, *rest)

    monkeypatch.setattr(kb.store, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        kb.build(documents, "pt", reference=reference)
    assert [kb.store.triples(s.name).edges["subject"].item() for s in kb.sources()] == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lang": "xx"}, "no grammar"),
        ({"inputs": "missing.txt"}, "no such file"),
        ({"inputs": []}, "got none"),
        ({"inputs": Document("d", " ")}, "no text"),
        ({"reference": "missing.tsv"}, "missing.tsv"),
        ({"name": ""}, "cannot name"),
        ({"jobs": 0}, "1 or more"),
        ({"job": 2}, "no option job"),
    ],
)
def test_bad_input_fails_before_any_work(kb, documents, annotated, change, message):
    with pytest.raises(OntokbError, match=message):
        kb.build(**{"inputs": documents, "lang": "pt"} | change)
    assert not annotated
    assert not kb.folder.exists()


def test_extract_stores_nothing_and_indexes_the_texts(kb):
    text = " \r\n \r\n  A lontra e\u0301 um\r\nmamí\u00adfero."
    [mention] = kb.extract(Document("d", text), "pt").table().rows(named=True)
    assert (mention["subject"], mention["object"]) == ("mamífero", "lontra")
    assert text[mention["start"] : mention["end"]] == mention["sentence"] == text[8:]
    assert not kb.folder.exists()


@pytest.mark.parametrize("lang", ["PT", "pt-BR", "por"])
def test_a_language_is_known_by_any_of_its_codes(lang):
    found = KnowledgeBase().extract(Document("d", "O cão é um mamífero."), lang).table()
    assert found["object"].to_list() == ["cão"]
