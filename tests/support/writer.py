"""A process that replaces one source for ever, for tests to kill. Run it with a folder."""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from ontokb import KnowledgeBase
from tests.support.graphs import keys, put, random_edges, stored

VERSIONS = [random_edges(seed, 1500, range(seed * 300, seed * 300 + 500)) for seed in range(3)]


@contextmanager
def writer(kb, env):
    """Yield the process once it has begun to write, and then kill it."""
    with subprocess.Popen(
        [sys.executable, "-m", __name__, kb.folder],
        cwd=Path(__file__).parents[2],
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdout.readline(), process.stderr.read()
            yield process
        finally:
            process.kill()


def assert_whole(kb, server):
    """The next user finds one version, and no trace of another."""
    with KnowledgeBase(kb.folder, neo4j=kb._neo4j, auth=kb._auth) as fresh:
        [source] = fresh.sources()
        triples = keys(fresh.store.triples("s").edges)
        assert triples in map(keys, VERSIONS)
        assert stored(fresh, "s") == triples
        assert source.triples == len(triples)
        assert fresh.cypher("MATCH (t:Term) RETURN count(t) AS n") == [{"n": source.terms}]
    if server:
        assert server.run("MATCH (n) RETURN count(n) AS n") == [{"n": source.terms + 3}]
    else:
        kinds = sorted(file.suffix for file in (kb.folder / "graph").glob("*.*"))
        assert kinds == [".json", ".lbug", ".parquet"]


if __name__ == "__main__":
    auth = os.environ.get("NEO4J_USERNAME"), os.environ.get("NEO4J_PASSWORD")
    kb = KnowledgeBase(sys.argv[1], neo4j=os.environ.get("NEO4J_URI"), auth=auth)
    for version in cycle(VERSIONS):
        put(kb, "s", version)
        print("written", flush=True)
