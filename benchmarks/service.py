"""A term's page on a million edges beside the example's, and many clients at once."""

import http.client
import itertools
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

from benchmarks import harness
from ontokb import KnowledgeBase

EXAMPLES = Path(__file__).parents[1] / "examples"
TERMS = ("gripe", "cão", "doença", "animal", "planta")
CLIENTS = 32
MIX = (
    "/",
    "/term/pt/doença",
    "/term/pt/cão",
    "/taxonomy",
    "/compare?class=C4",
    "/api/search?q=ca",
    "/api/relations?term=animal",
    "/api/path?term=gripe&other=sarampo&lang=pt",
    "/sparql?query=SELECT * { ?a ok:hypernymOf ?b } LIMIT 50",
)


@contextmanager
def served(folder: Path) -> Iterator[str]:
    words = [*harness.ONTOKB, "--kb", folder, "serve", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline().split()[1]).netloc
        finally:
            server.terminate()


def get(connection: http.client.HTTPConnection, path: str) -> tuple[int, float]:
    started = time.perf_counter()
    connection.request("GET", quote(path, safe="/?=&"))
    response = connection.getresponse()
    response.read()
    return response.status, time.perf_counter() - started


def pages(large: str, small: str) -> None:
    """The two servers take turns, so that a busy machine slows both alike."""
    connections = [http.client.HTTPConnection(address) for address in (large, small)]
    # With the filter both pages hold the same edges. Without it the large graph's holds far more.
    for path in (f"/term/pt/{t}{only}" for only in ("?source=demo", "") for t in TERMS):
        turns = [[get(connection, path) for connection in connections] for _ in range(21)]
        if {status for turn in turns for status, _ in turn} != {200}:
            raise SystemExit(f"failed: {path}")
        big, little = (statistics.median(t for _, t in side) for side in zip(*turns, strict=True))
        print(f"{path}: {big * 1000:.0f} ms, {big / little:.1f}x the example's time")


def crowd(address: str, seconds: float) -> None:
    end = time.monotonic() + seconds

    def client(number: int) -> list[tuple[int, float]]:
        connection = http.client.HTTPConnection(address)
        paths = itertools.islice(itertools.cycle(MIX), number, None)
        return [
            get(connection, p) for p in itertools.takewhile(lambda _: time.monotonic() < end, paths)
        ]

    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = list(itertools.chain(*pool.map(client, range(CLIENTS))))
    statuses = Counter(status for status, _ in answers)
    median = statistics.median(t for _, t in answers)
    print(f"{CLIENTS} clients for {seconds:g} s: statuses {dict(statuses)}, median {median:.2f} s")
    if set(statuses) != {200}:
        raise SystemExit("some requests failed")


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="how long the clients go on")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        large, small = Path(name, "large"), Path(name, "small")
        for folder in (large, small):
            with KnowledgeBase(folder) as kb:
                kb.build([EXAMPLES / "corpus.jsonl"], lang="pt", name="demo")
                kb.ingest([EXAMPLES / "reference.txt"], lang="pt")
                for reference in ("pt-lkb-10recs", "papel-3.5") if folder == large else ():
                    kb.ingest([arguments.data / "references" / reference], lang="pt")
                print(f"{folder.name}: {sum(source.triples for source in kb.sources()):,} edges")
        with served(small) as example:
            with served(large) as million:
                pages(million, example)
            crowd(example, arguments.seconds)


if __name__ == "__main__":
    main()
