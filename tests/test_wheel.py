"""The wheel holds all that the main job needs, and that job needs no extra."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
EXTRAS = "neo4j rdflib fastapi sklearn distributed xlsxwriter python_calamine resiliparse"
WITHOUT_EXTRAS = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS.split()}))
import ontokb.cli
assert "unpacked" in ontokb.cli.__file__
ontokb.cli.main()
"""


def test_the_main_job_runs_from_the_wheel_on_the_core_alone(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "unpacked")
        assert any(name.startswith("ontokb/service/static/") for name in archive.namelist())

    def run(*words):
        done = subprocess.run(
            [sys.executable, "-c", WITHOUT_EXTRAS, *map(str, words)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "unpacked")},
            capture_output=True,
            encoding="utf-8",
        )
        return done.stdout + done.stderr

    corpus, reference = ROOT / "examples/corpus.jsonl", ROOT / "examples/reference.txt"
    assert "Built corpus" in run("build", corpus, "--lang", "pt", "--reference", reference)
    assert "influenza" in run("show", "gripe")
    assert '"C1"' in run("compare", "corpus", "reference", "--json")
    assert "Wrote" in run("export", "out.ttl")
    assert 'pip install ".[serve]"' in run("serve")
    assert 'pip install ".[neo4j]"' in run("--neo4j", "bolt://localhost:1", "sources")


def test_the_shell_completes_commands(ontokb):
    asking = {"_ONTOKB_COMPLETE": "complete_bash", "COMP_WORDS": "ontokb ex", "COMP_CWORD": "1"}
    assert ontokb(env=asking).stdout.split() == ["extract", "export"]
