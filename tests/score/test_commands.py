"""Scoring through a real build."""

import json
import sys

import polars as pl
import pytest
from scipy.spatial.distance import cosine
from typer.testing import CliRunner

from benchmarks.quality import confidence
from ontokb.cli.app import app
from ontokb.core.errors import OntokbError
from ontokb.core.sources import DEFAULT_THRESHOLD
from ontokb.kb import KnowledgeBase
from ontokb.kb.scoring import Counting
from ontokb.score.model import Model
from ontokb.score.vectors import vector_similarity
from ontokb.text.lexicon import Lexicon
from ontokb.text.models import locate

KINDS = {
    "um mamífero": ["O gato", "O cavalo", "O lobo", "O coelho"],
    "uma doença infecciosa": ["A gripe", "A malária", "A cólera"],
    "uma ferramenta": ["O martelo", "O alicate", "O serrote"],
}
TEXTS = [f"{term} é {kind}." for kind, terms in KINDS.items() for term in terms]
TEXTS.append("Os gatos fogem dos lobos. Nenhuma dessas doenças infecciosas voltou.")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (corpus := folder / "corpora" / "text.jsonl").parent.mkdir()
    corpus.write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    with KnowledgeBase(folder / "kb") as kb:
        kb.build(corpus, "pt", name="text", jobs=1)
    return folder


def run(data, *words):
    return (
        CliRunner().invoke(app, ["--kb", str(data / "kb"), *words], catch_exceptions=False).stdout
    )


def test_a_tiny_corpus_passes_the_threshold_and_scoring_again_changes_nothing(data):
    with KnowledgeBase(data / "kb") as kb:
        built = kb._edges_of("text")
        assert built.filter(subject="mamífero")["confidence"].min() >= DEFAULT_THRESHOLD
        assert built.filter(subject="doença infecciosa", object="gripe")["cocitation"][0] == 1 / 4
        kb.score("text")
        assert kb._edges_of("text").equals(built)


def test_an_ingested_source_is_scored_in_another_sources_text(data, tmp_path):
    (file := tmp_path / "own.tsv").write_text(
        "gato\tANTONYM_OF\tlobo\t0.4\ngato\tANTONYM_OF\tsol\t1\n"
    )
    with KnowledgeBase(data / "kb") as kb:
        kb.ingest([file], name="own", lang="pt")
        with pytest.raises(OntokbError, match="--corpus and one of: text"):
            kb.score("own")
        assert kb.score("own", Counting("text"))["cocitation"] == 1
        assert kb._edges_of("own").select("cocitation", "confidence").rows() == [
            (1 / 3, 0.4),
            (None, 1),
        ]
    assert "vector_similarity" in run(
        data, "score", "own", "--corpus", "text", "--context", "sentence"
    )


def test_similar(data):
    rows = {
        row["relation"]: row
        for row in json.loads(run(data, "similar", "mamífero", "gato", "--json"))
    }
    assert (rows["HYPERNYM_OF"]["cocitation"], rows["HYPERNYM_OF"]["web_overlap"]) == (1 / 5, 1)
    assert "web_pmi" in run(data, "similar", "gato", "lobo")
    nearest = [row["term"] for row in json.loads(run(data, "similar", "gato", "--json"))]
    assert nearest[0] == "lobo" and "mamífero" in nearest and "cavalo" not in nearest
    with pytest.raises(OntokbError, match="no value for 'xyz'"):
        run(data, "similar", "xyz")


def test_retraining_reports_each_document_by_a_model_that_never_saw_it(data, tmp_path, monkeypatch):
    with KnowledgeBase(data / "kb") as kb:
        triples = kb._edges_of("text").select("doc", "subject", "relation", "object")
    labels = triples.with_columns(split=pl.lit("test"), corpus=pl.lit("text.jsonl"))
    own = pl.col("doc") == labels["doc"][0]
    words = [data, "--labels", tmp_path, "--kb", tmp_path / "kb", "--write", tmp_path / "m.json"]
    monkeypatch.setattr(sys, "argv", ["confidence", *map(str, words)])
    reported, models, report = [], [], confidence.report
    monkeypatch.setattr(
        confidence, "report", lambda *both: reported.append(both[0]) or report(*both)
    )
    for label in (0, 3):
        relabelled = labels.with_columns(label=pl.when(own).then(label).otherwise(0))
        relabelled.write_csv(tmp_path / "pt.tsv", separator="\t")
        confidence.main()
        models.append(Model.load(tmp_path / "m.json"))
    assert reported[0].filter(own)["confidence"].equals(reported[1].filter(own)["confidence"])
    assert not reported[0]["confidence"].equals(reported[1]["confidence"])
    assert models[0].weights["all"]["constant"] < models[1].weights["all"]["constant"]


def test_vector_similarity_is_the_cosine_of_the_content_words():
    lexicon = Lexicon(locate("pt_core_news_md"))
    pairs = pl.DataFrame({"subject": ["moinho de vento", "qqqzzz", "de"], "object": "máquina"})
    mill, machine = (
        lexicon.vectors(words).sum(axis=0) for words in (["moinho", "vento"], ["máquina"])
    )
    expected = pytest.approx(1 - cosine(mill, machine), abs=1e-4)
    assert vector_similarity(pairs, "pt", lexicon).to_list() == [expected, None, None]
