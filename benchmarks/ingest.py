"""Reading and writing triple files, beside the libraries that one would otherwise use.

Both sides read to the same end where the peer can: distinct triples of normalised terms. For
WN-LMF, RDF and GraphML the peer only parses.
"""

import lzma
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx
import pandas
import polars as pl
import rdflib
import wn.lmf

from benchmarks import harness
from ontokb import KnowledgeBase
from ontokb.core.relations import Inventory
from ontokb.files.streams import open_bytes
from ontokb.triplesets.reading import read_triples
from ontokb.triplesets.tabular import HEADER
from ontokb.triplesets.writing import write_triples

INVENTORY = Inventory()
BATCH = 100_000


def read(path: Path) -> pl.DataFrame:
    return read_triples([path], "pt", INVENTORY).triples.edges


def read_in_python(path: Path) -> dict[tuple[str, ...], int]:
    triples = {}
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            subject, relation, target, count = unicodedata.normalize("NFC", line).split()
            triples[subject.replace("_", " "), relation, target.replace("_", " ")] = int(count)
    return triples


def read_in_pandas(path: Path) -> pandas.DataFrame:
    table = {
        ".csv": partial(pandas.read_csv, keep_default_na=False),
        ".xlsx": partial(pandas.read_excel, engine="calamine", keep_default_na=False),
        ".jsonl": partial(pandas.read_json, lines=True),
    }[path.suffix](path)
    for end in ("subject", "object"):
        table[end] = table[end].astype(str).str.replace("_", " ").str.strip().str.normalize("NFC")
    return table.drop_duplicates(["subject", "relation", "object"])


def tables(edges: pl.DataFrame, folder: Path, suffix: str) -> None:
    ours, theirs = folder / f"ours{suffix}", folder / f"theirs{suffix}"
    table = edges.select(HEADER).to_pandas()
    write = {
        ".csv": partial(table.to_csv, index=False),
        ".xlsx": partial(table.to_excel, index=False),
        ".jsonl": partial(table.to_json, orient="records", lines=True, force_ascii=False),
    }[suffix]
    what = f"{edges.height:,} triples, {suffix}"
    cost = harness.call(lambda: write_triples(edges.iter_slices(BATCH), ours, INVENTORY))
    harness.report(f"write {what}", cost, "pandas", harness.call(lambda: write(theirs)))
    beside(f"read {what}", ours, "pandas", read_in_pandas)


def graphml(edges: pl.DataFrame, folder: Path) -> None:
    path, what = folder / "ours.graphml", f"{edges.height:,} triples, .graphml"
    cost = harness.call(lambda: write_triples(edges.iter_slices(BATCH), path, INVENTORY))
    graph = networkx.read_graphml(path)
    peer = harness.call(lambda: networkx.write_graphml(graph, folder / "theirs.graphml"))
    harness.report(f"write {what}", cost, "NetworkX", peer)
    beside(f"read {what}", path, "NetworkX", networkx.read_graphml)


def ontolex(edges: pl.DataFrame, folder: Path) -> None:
    write_triples([edges], folder / "source.jsonl", INVENTORY)
    with KnowledgeBase(folder / "kb") as kb:
        kb.ingest(folder / "source.jsonl")
        kb.export(folder / "ours.ttl")
    what = f"read {edges.height:,} triples, OntoLex"
    beside(what, folder / "ours.ttl", "rdflib", lambda path: rdflib.Graph().parse(path))


def lmf(packed: Path, folder: Path) -> None:
    """`wn` reads neither compressed files nor those that name the relaxed DTD."""
    with open_bytes(packed) as stream:
        (folder / "wn.xml").write_bytes(stream.read().replace(b"-relaxed", b"", 1))
    load = partial(wn.lmf.load, progress_handler=None)
    beside("read WN-LMF", folder / "wn.xml", "wn", load, repeat=3)


def beside(
    feature: str, path: Path, name: str, peer: Callable[[Path], object], repeat: int = 1
) -> None:
    ours = harness.call(lambda: read(path), repeat)
    harness.report(feature, ours, name, harness.call(lambda: peer(path), repeat))


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--triples", type=int, default=200_000, help="for CSV and JSON Lines")
    arguments = parser.parse_args()
    references = arguments.data / "references"
    base = references / "pt-lkb-10recs" / "triplos_todos_10recs_n.txt.xz"
    beside("read the ten-resource base", base, "a Python loop", read_in_python)
    edges = read(base).head(arguments.triples).with_columns(source=pl.lit("base"))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables(edges, folder, ".csv")
        tables(edges, folder, ".jsonl")
        tables(edges.head(edges.height // 40), folder, ".xlsx")
        graphml(edges.head(edges.height // 10), folder)
        ontolex(edges.head(edges.height // 40), folder)
        lmf(references / "wn-lmf" / "oewn-wn-noun.food.xml.gz", folder)
        cost = harness.command(*harness.ONTOKB, "--kb", folder / "big", "ingest", base)
        print(f"`ontokb ingest` of the base: {cost.seconds:.2f} s, {cost.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
