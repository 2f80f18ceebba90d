import json
import shutil

import pytest
from typer.testing import CliRunner

from ontokb import OntokbError
from ontokb.cli.app import app


@pytest.fixture
def run(demo, tmp_path):
    folder = shutil.copytree(demo.folder, tmp_path / "kb", ignore=shutil.ignore_patterns("seeds"))

    def invoke(*words):
        words = ["--kb", *map(str, (folder, *words))]
        return CliRunner().invoke(app, words, catch_exceptions=False)

    return invoke


def test_learn_then_classify(run, treatments, tmp_path):
    with pytest.raises(OntokbError, match="ontokb learn"):
        run("classify", "febre", "aspirina")
    done = run("learn", treatments, "--relation", "treatment_of", "--corpus", "demo", "--json")
    patterns = json.loads(done.stdout)
    assert patterns[0]["pattern"] == "X tratar Y"
    assert [p["score"] for p in patterns] == sorted((p["score"] for p in patterns), reverse=True)
    assert "quinino:malária: quinino does not occur" in done.stderr

    shown = run("classify", "febre", "aspirina").stdout
    assert "aspirina TREATMENT_OF febre" in shown and "Y tratar X" in shown
    (pairs := tmp_path / "pairs.txt").write_text("amoxicilina:otite\nlobo:febre\n")
    answers = json.loads(run("classify", pairs, "--json").stdout)
    assert [answer["relation"] for answer in answers] == ["TREATMENT_OF", None]


def test_new_pairs_are_a_table_that_ingest_reads(run, treatments, tmp_path):
    run("learn", treatments, "--relation", "treatment_of", "--pairs", tmp_path / "new.csv")
    run("ingest", tmp_path / "new.csv", "--name", "new", "--lang", "pt")
    assert "otite" in run("show", "amoxicilina", "--source", "new").stdout


def test_learners_are_listed_with_their_figures(run, treatments):
    done = run("learners", treatments, "--method", "mi", "--method", "espresso", "--json")
    assert [row["method"] for row in json.loads(done.stdout)] == ["mi", "espresso"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "needs seeds"),
        (("--method", "magic"), "Choose lmi"),
        (("--corpus", "reference"), "not built from text"),
        (("--lang", "it"), "Choose with --lang"),
        (("--relation", "tool_of", "--reference", "reference"), "has no TOOL_OF"),
        (("--prototype", "X voa sobre Y"), "no pair stands around"),
    ],
)
def test_a_mistake_is_explained(run, words, message):
    with pytest.raises(OntokbError, match=message):
        run("learn", *words)
