"""Real kills, two writers, a full disk and damaged files. `ONTOKB_TEST_KILLS` asks for more."""

import os
import random
import threading
import time
from contextlib import contextmanager

import pytest

from ontokb import KnowledgeBase, OntokbError, Progress
from tests.support.graphs import keys, put, random_edges, stored
from tests.support.neo4j import without_server
from tests.support.neo4j_server import NoServerError, from_maven
from tests.support.writer import VERSIONS, assert_whole, writer

KILLS = int(os.environ.get("ONTOKB_TEST_KILLS", 3))
embedded_only = pytest.mark.parametrize("server", ["embedded"], indirect=True)


def wait_into_a_load(process, chance):
    started = time.monotonic()
    process.stdout.readline()
    time.sleep(chance.random() * (time.monotonic() - started))


def test_a_killed_load_leaves_one_whole_version(kb, server, kb_env):
    chance = random.Random(0)
    for _ in range(KILLS):
        with writer(kb, kb_env) as process:
            wait_into_a_load(process, chance)
        # Neo4j takes a moment to see that its client has gone.
        while server and kb.store._has_writer():
            time.sleep(0.05)
        assert_whole(kb, server)


def test_a_killed_server_leaves_one_whole_version(tmp_path):
    chance = random.Random(0)
    try:
        with from_maven() as maven:
            uri, auth = maven.server
            kb = KnowledgeBase(tmp_path, neo4j=uri, auth=auth)
            for _ in range(max(1, KILLS // 5)):
                with writer(kb, maven.server.env) as process:
                    wait_into_a_load(process, chance)
                    maven.kill()
                    _, errors = process.communicate(timeout=60)
                    assert b"Neo4j does not answer" in errors.splitlines()[-1]
                maven.start()
                assert_whole(kb, maven.server)
    except NoServerError as error:
        without_server(error)


def test_a_second_writer_says_that_it_waits_and_then_writes(kb, server, tmp_path):
    waiting = threading.Event()

    class Notes(Progress):
        def note(self, message):
            waiting.set()

    # Two users of a server share no folder.
    folder = tmp_path / "elsewhere" if server else kb.folder
    with KnowledgeBase(folder, neo4j=kb._neo4j, auth=kb._auth, progress=Notes()) as other:
        second = threading.Thread(target=put, args=(other, "second", ["a PART_OF c"]))
        with kb._writing():
            second.start()
            assert waiting.wait(60)
            put(kb, "first", ["a PART_OF b"])
            assert [source.name for source in kb.sources()] == ["first"]
        second.join()
    assert kb.show("a")[0].groups[0].total == 2
    assert kb.cypher("MATCH (t:Term) RETURN count(t) AS n") == [{"n": 3}]


def test_ctrl_c_leaves_the_old_version(kb, server, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    put(kb, "s", VERSIONS[0])
    monkeypatch.setattr("ontokb.graph.embedded_loading._Loader.add_source", interrupt)
    monkeypatch.setattr("ontokb.graph.server_loading.Loader._edges", interrupt)
    with pytest.raises(KeyboardInterrupt):
        put(kb, "s", VERSIONS[1])
    assert kb.source("s").triples == VERSIONS[0].height
    assert_whole(kb, server)


@contextmanager
def room_for(size):
    """Make writes past a size fail, as they do on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@embedded_only
@pytest.mark.parametrize("share", [0.001, 0.02, 0.3, 0.9])
def test_a_full_disk_leaves_the_old_version(kb, share):
    put(kb, "s", VERSIONS[0])
    before = stored(kb, "s")
    [database] = kb.folder.glob("graph/*.lbug")
    with pytest.raises((OntokbError, OSError)), room_for(int(database.stat().st_size * share)):
        put(kb, "s", VERSIONS[1])
    assert stored(kb, "s") == before
    assert_whole(kb, None)


@embedded_only
def test_the_database_is_derived_again_and_files_of_others_stay(kb):
    put(kb, "s", ["a PART_OF b"])
    [database], mine = kb.folder.glob("graph/*.lbug"), kb.folder / "graph" / "notes.parquet"
    mine.touch()
    for damage in (database.unlink, lambda: database.write_bytes(b"damaged" * 1000)):
        kb.close()
        damage()
        assert kb.show("a")[0].groups[0].total == 1
    assert mine.exists()


@pytest.mark.parametrize("server", ["neo4j"], indirect=True)
def test_batches_that_contend_for_the_same_terms_each_land_once(kb, server, monkeypatch):
    monkeypatch.setattr("ontokb.graph.server_loading._BATCH", 20)
    for seed in range(2):
        edges = random_edges(seed, 1500, range(seed * 20, seed * 20 + 60))
        put(kb, "s", edges)
        assert stored(kb, "s") == keys(edges)
        assert server.run("MATCH ()-[r]->() RETURN count(r) AS n") == [{"n": edges.height}]
