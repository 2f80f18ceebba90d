"""Other processes, local or in a cluster, give what this one does."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import polars as pl
import psutil
import pytest

from ontokb import KnowledgeBase, OntokbError, Progress
from ontokb.core.progress import SILENT
from ontokb.kb.workers import Workers

pytestmark = pytest.mark.usefixtures("small_shards")

# As people write scripts, with no `if __name__ == "__main__"`.
KILLED_MIDWAY = """
import contextlib, sys, psutil, ontokb, ontokb.kb.mining

class Killing(ontokb.Progress):
    @contextlib.contextmanager
    def step(self, description, total=None, unit=""):
        def advance(amount):
            print(*(child.pid for child in psutil.Process().children()), flush=True)
            psutil.Process().kill()
        yield advance

ontokb.kb.mining.SHARD_SIZE = 60
ontokb.KnowledgeBase(sys.argv[1], progress=Killing()).build(sys.argv[2], "pt", jobs=2)
"""


def outcome(folder, corpus_file, progress=SILENT, **options):
    with KnowledgeBase(folder, progress=progress) as kb:
        built = kb.build(corpus_file, "pt", **options)
        return built.reused, built.source, pl.concat(kb.edges()).rows()


@pytest.fixture
def expected(tmp_path, corpus_file, annotated):
    return outcome(tmp_path / "here", corpus_file, jobs=1)[1:]


def test_a_killed_build_leaves_no_worker_and_resumes(tmp_path, corpus_file, expected):
    (script := tmp_path / "script.py").write_text(KILLED_MIDWAY)
    command = [sys.executable, script, tmp_path / "kb", corpus_file]
    killed = subprocess.run(command, capture_output=True, text=True, timeout=120)
    children = killed.stdout.split()
    assert len(children) >= 2, killed.stderr
    for pid in children:
        with suppress(psutil.NoSuchProcess):
            child = psutil.Process(int(pid))
            assert child.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([child], 10)[1]
    assert outcome(tmp_path / "kb", corpus_file, jobs=2) == (2, *expected)


def test_a_cluster_that_loses_a_worker_gives_the_same(tmp_path, corpus_file, expected):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        victim = cluster.workers[0]
        victim.auto_restart = False
        living = [victim.pid]

        class Killing(Progress):
            @contextmanager
            def step(self, description, total=None, unit=""):
                yield lambda amount: living and psutil.Process(living.pop()).kill()

        address = cluster.scheduler_address
        assert outcome(tmp_path / "kb", corpus_file, Killing(), scheduler=address)[1:] == expected
        assert not living


def test_few_items_start_no_process():
    here = Workers(SILENT, jobs=2).map(lambda _: os.getpid(), range(2), worthwhile=3)
    assert list(here) == [os.getpid()] * 2


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(OntokbError, match="fewer --jobs"):
        list(Workers(SILENT, jobs=2).map(os._exit, [1, 1], worthwhile=2))
