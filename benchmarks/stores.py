"""Both stores on the ten-resource Portuguese base, beside batched UNWIND … MERGE.

Neo4j is the tests' server, with a 2 GB heap, and is emptied. The run takes a few minutes. Processor
time includes the server's only where that comes from Maven's jars.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import neo4j
import polars as pl
import psutil

from benchmarks import harness
from benchmarks.harness import ONTOKB, Cost, command, parser, report
from ontokb import KnowledgeBase, Source
from ontokb.core.properties import KEY
from ontokb.core.triples import TripleSet
from ontokb.graph.tables import by_relation
from ontokb.triplesets.reading import read_triples
from tests.support import graphs
from tests.support.neo4j_server import Server, running

MERGE = """UNWIND $rows AS row
    MERGE (s:Term {{lemma: row.subject, lang: row.subject_lang}})
    MERGE (o:Term {{lemma: row.object, lang: row.object_lang}})
    MERGE (s)-[r:`{relation}` {{source: 'base'}}]->(o) SET {properties}"""
SIMPLE = "MATCH (h:Term)-[r:HYPERNYM_OF]->(t:Term) WHERE r.confidence > 0.8 RETURN h.lemma LIMIT 20"
TERM, HUB = "cadeira", "pessoa"


def call(function: Callable[[], object], repeat: int = 1) -> Cost:
    """With the processor time of the server, if it is this process's child."""

    def server_time() -> float:
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())

    before = server_time()
    cost = harness.call(function, repeat)
    return cost._replace(cpu_seconds=cost.cpu_seconds + (server_time() - before) / repeat)


def baseline(server: Server, edges: pl.DataFrame) -> Cost:
    """10,000 parsed rows at a time, with the properties that ontokb stores."""
    batches = []
    for relation, rows in by_relation(edges):
        names = [c for c in rows.columns if c not in KEY]
        query = MERGE.format(
            relation=relation, properties=", ".join(f"r.{n} = row.{n}" for n in names)
        )
        batches += [(query, batch.to_dicts()) for batch in rows.iter_slices(10_000)]
    server.empty()
    server.run("CREATE CONSTRAINT baseline FOR (t:Term) REQUIRE (t.lemma, t.lang) IS UNIQUE")
    with neo4j.GraphDatabase.driver(server.uri, auth=server.auth) as driver, driver.session() as s:
        cost = call(lambda: [s.run(query, rows=rows).consume() for query, rows in batches])
    server.run("DROP CONSTRAINT baseline")
    return cost


def load(kb: KnowledgeBase, name: str, triples: TripleSet) -> Cost:
    return call(lambda: kb.store.replace(Source(name, "pt", "imported"), triples, kb.progress))


def measure(kb: KnowledgeBase, store: str, big: Cost, merge: Cost, papel: TripleSet) -> None:
    """All that is asked of a store once it holds the base."""
    small = TripleSet(papel.edges.sample(100, seed=0))
    load(kb, "warm-up", TripleSet(small.edges.head(1)))
    report(f"{store}: add 100 triples", load(kb, "small", small), "the big load", big)
    load(kb, "papel", papel)
    report(f"{store}: compare", call(lambda: kb.compare("base", "papel")), "MERGE", merge)
    library = "neo4j" if kb._neo4j else "ladybug"
    env = Server(kb._neo4j, kb._auth).env if kb._neo4j else {"NEO4J_URI": ""}
    start = command(sys.executable, "-c", f"import {library}", repeat=5)
    for words in (["show", TERM], ["sources"], ["cypher", SIMPLE]):
        cost = command(*ONTOKB, "--kb", kb.folder, *words, repeat=5, env=env)
        report(f"{store}: ontokb {words[0]}", cost, f"import {library}", start)


def named_queries(kb: KnowledgeBase, store: str, merge: Cost) -> None:
    for query in kb.queries():
        terms = dict(zip(query.required, (HUB, TERM), strict=False))
        cost = call(partial(kb.run, query.name, **terms))
        report(f"{store}: query {query.name}", cost, "MERGE", merge)


def term_page(kb: KnowledgeBase, term: str) -> Cost:
    return call(lambda: kb.show(term), repeat=10)


def pages(kb: KnowledgeBase, store: str, tiny: Cost) -> None:
    for kind, term in (("term", TERM), ("hub", HUB)):
        report(f"{store}: {kind} page", term_page(kb, term), "on a tiny graph", tiny)


def tiny_page(kb: KnowledgeBase, edges: pl.DataFrame) -> Cost:
    """The same page, in a graph that holds nothing else."""
    load(
        kb,
        "tiny",
        TripleSet(edges.filter((pl.col("subject") == TERM) | (pl.col("object") == TERM))),
    )
    cost = term_page(kb, TERM)
    kb.drop("tiny")
    return cost


def check(kb: KnowledgeBase, expected: dict[str, object]) -> None:
    if graphs.tallied(kb.compare("base", "papel")) != expected:
        raise SystemExit("the comparison differs from the brute-force count")
    print("the comparison equals the brute-force count", flush=True)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--check", action="store_true", help="compare by brute force too")
    arguments.add_argument(
        "--fifty", action="store_true", help="only load the embedded store 50 times"
    )
    options = arguments.parse_args()
    files = [options.data / "references" / name for name in ("pt-lkb-10recs", "papel-3.5")]
    base, papel = (read_triples([file], "pt", graphs.INVENTORY).triples for file in files)
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "embedded")) as kb:
        if options.fifty:
            for turn in range(1, 51):
                seconds = load(kb, "base", base).seconds
                [row] = kb.cypher("MATCH (:Term)-[r]->(:Term) RETURN count(*) AS edges")
                if row["edges"] != base.edges.height:
                    raise SystemExit(f"load {turn} holds {row['edges']:,} edges")
                print(f"load {turn}: {seconds:.1f} s, {row['edges']:,} edges", flush=True)
            return
        expected = options.check and graphs.tally(graphs.classify(base.edges, papel.edges))
        # Each side gets a new server, so that neither inherits the other's warm-up or free space.
        with running() as server:
            merge = baseline(server, base.edges)
        print(f"MERGE: {merge.seconds:.1f} s, {merge.cpu_seconds:.1f} s of processor", flush=True)

        tiny = tiny_page(kb, base.edges)
        ingest = ("--kb", kb.folder, "ingest", files[0], "--name", "base", "--lang", "pt")
        report(
            "embedded: ontokb ingest",
            command(*ONTOKB, *ingest, env={"NEO4J_URI": ""}),
            "MERGE",
            merge,
        )
        big = call(lambda: kb.ingest([files[0]], name="base", lang="pt"))
        pages(kb, "embedded", tiny)
        measure(kb, "embedded", big, merge, papel)
        if expected:
            check(kb, expected)
        named_queries(kb, "embedded", merge)

        with running() as server, KnowledgeBase(folder, neo4j=server.uri, auth=server.auth) as kb:
            server.empty()
            tiny = tiny_page(kb, base.edges)
            report("Neo4j: load", big := load(kb, "base", base), "MERGE", merge)
            pages(kb, "Neo4j", tiny)
            measure(kb, "Neo4j", big, merge, papel)
            if expected:
                check(kb, expected)
            named_queries(kb, "Neo4j", merge)
            report("Neo4j: replace", load(kb, "base", base), "MERGE", merge)


if __name__ == "__main__":
    main()
