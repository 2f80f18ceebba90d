"""`learn` with 1,000 seeds, and `classify`, against the time that building their corpus takes."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks import corpora, harness
from ontokb import KnowledgeBase
from ontokb.learn.text import PAIR, Text
from ontokb.text.corpus import Corpus
from ontokb.triplesets.reading import read_triples

SEEDS = 1000


def seeds_in(kb: KnowledgeBase, data: Path) -> pl.DataFrame:
    """PAPEL's hypernyms that share a sentence, since a seed that the corpus lacks costs nothing."""
    file = data / "references/papel-3.5/relacoes_final_HIPERONIMIA.txt.gz"
    pairs = read_triples([file], "pt", kb.inventory).triples.edges.select(PAIR)
    text = Text(Corpus.open(kb.folder, kb.source("pt").corpus), "pt")
    return text.meetings(pairs).select(PAIR).unique().sort(PAIR).sample(SEEDS, seed=0)


def main() -> None:
    data = harness.parser(__doc__).parse_args().data
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ontokb, seeds = (*harness.ONTOKB, "--kb", folder / "kb"), folder / "seeds.tsv"
        build = harness.command(
            *ontokb, "build", *corpora.paths(data, "pt"), "--lang", "pt", "--name", "pt"
        )
        with KnowledgeBase(folder / "kb") as kb:
            seeds_in(kb, data).write_csv(seeds, separator="\t")
            called = harness.call(lambda: kb.learn(seeds, "HYPERNYM_OF").patterns(30))
        harness.report("learn, from Python", called, "build", build)
        learn = ("learn", seeds, "--relation", "HYPERNYM_OF")
        runs = {
            "learn": learn,
            "learn --out": (*learn, "--out", folder / "grammars"),
            "learn --method espresso": (*learn, "--method", "espresso"),
            "classify, one pair": ("classify", "animal", "cão"),
        }
        for feature, words in runs.items():
            harness.report(feature, harness.command(*ontokb, *words), "build", build)


if __name__ == "__main__":
    main()
