import json
import socket

import pytest
from typer.testing import CliRunner

from ontokb import KnowledgeBase
from ontokb.cli.app import app

pytestmark = pytest.mark.usefixtures("annotated")


@pytest.fixture
def run(tmp_path):
    return lambda *words: CliRunner().invoke(app, ["--kb", *map(str, (tmp_path / "kb", *words))])


def test_extract_prints_the_documented_fields(run, corpus_file):
    done = run("extract", corpus_file, "--lang", "pt")
    mentions = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(mentions) == 12
    assert " ".join(mentions[0]) == "doc subject relation object pattern sentence start end"


def test_build_says_what_it_found_and_what_to_try(run, corpus_file, tmp_path):
    done = run("build", corpus_file, "--lang", "pt", "--name", "my fauna", "--first-sentence")
    assert done.exit_code == 0
    assert "Built my fauna: 4 triples between 8 terms, from 12 documents (72 tokens)" in done.stdout
    assert f"--kb {tmp_path / 'kb'} export 'my fauna.ttl' --source 'my fauna'" in done.stdout


def test_an_unreadable_file_is_named_and_the_rest_built(run, corpus_file, tmp_path):
    (broken := tmp_path / "broken.docx").write_bytes(b"PK\x03\x04 cut short")
    done = run("build", corpus_file, broken, "--lang", "pt")
    assert (done.exit_code, "broken.docx" in done.stderr) == (1, True)
    with KnowledgeBase(tmp_path / "kb") as kb:
        assert kb.source("fauna").documents == 12


def test_ctrl_c_gets_a_short_message(run, corpus_file, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("ontokb.kb.mining.Miner.mine", interrupt)
    done = run("build", corpus_file, "--lang", "pt")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (130, "", 1)


def test_an_unreachable_server_stops_a_build_at_once(run, corpus_file, annotated, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{unheard.getsockname()[1]}"
        done = run("--neo4j", uri, "build", corpus_file, "--lang", "pt")
    assert "127.0.0.1" in str(done.exception)
    assert not annotated
    assert not (tmp_path / "kb").exists()
