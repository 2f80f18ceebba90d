"""Whole commands, killed at random moments. `ONTOKB_TEST_KILLS` sets how often each is."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest

from ontokb import KnowledgeBase

KILLS = int(os.environ.get("ONTOKB_TEST_KILLS", 3))
CORPUS = Path(__file__).parents[1] / "examples" / "corpus.jsonl"


def write_versions(folder):
    documents = CORPUS.read_text(encoding="utf-8").splitlines()
    for version in (0, 1):
        (folder / f"{version}.jsonl").write_text("\n".join(documents[version::2]), encoding="utf-8")
        rows = (f"a{n % 999}\tPART_OF\tb{n + version}\n" for n in range(30_000 + version))
        (folder / f"{version}.tsv").write_text("".join(rows), encoding="utf-8")


def stored(folder):
    """The source by its table and by Cypher, which read different files."""
    with KnowledgeBase(folder / ".ontokb") as kb:
        edges = pl.concat(kb.edges())
        assert kb.cypher("MATCH (:Term)-[r]->(:Term) RETURN count(*) AS n") == [{"n": len(edges)}]
        return json.dumps([kb.sources(), edges.hash_rows().sum()])


def exported(folder):
    return (folder / "out.nt").read_bytes()


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("build {}.jsonl --lang pt --name s", stored),
        ("ingest {}.tsv --lang pt --name s", stored),
        ("export out.nt --base https://example.org/{}/", exported),
    ],
    ids=["build", "ingest", "export"],
)
def test_a_killed_command_leaves_the_old_state_or_the_new(words, state, tmp_path, ontokb):
    write_versions(tmp_path)
    ontokb("ingest", "0.tsv", "--lang", "pt", "--name", "s")
    states = []
    for version in (0, 1):
        started = time.monotonic()
        ontokb(*words.format(version).split())
        seconds = time.monotonic() - started
        states.append(state(tmp_path))
    assert states[0] != states[1]
    chance = random.Random(0)
    for _ in range(KILLS):
        other = 1 - states.index(state(tmp_path))
        command = [sys.executable, "-m", "ontokb", *words.format(other).split()]
        with suppress(subprocess.TimeoutExpired):  # On which `run` kills it.
            # The first part of a run is start-up, which writes nothing.
            moment = seconds * chance.uniform(0.4, 1)
            subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=moment)
        assert state(tmp_path) in states
    ontokb(*words.format(0).split())
    assert state(tmp_path) == states[0]
    assert list(tmp_path.rglob(".partial-*")) == []
