"""New pairs that Espresso finds from 20 seeds, and the precision of a model-labelled sample.

`labels/learned/LANG-RELATION.txt` holds the seeds, and `sample.tsv` the labels, from 0 to 3.
Only 3 counts as right. Settings were chosen on the other half of the pairs.
"""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import polars as pl

from benchmarks import harness
from ontokb import KnowledgeBase
from ontokb.evaluate.statistics import wilson
from ontokb.kb.learning import Material

LABELS = Path(__file__).parents[2] / "labels" / "learned"
CORPORA = {
    "leads": ("pt", "wikipedia-pt-leads.jsonl.gz"),
    "pt": ("pt", "wikipedia-pt.jsonl.gz"),
    "en": ("en", "wikipedia-en-leads.jsonl.gz"),
}
RUNS = [
    ("HYPERNYM_OF", "en"),
    ("HYPERNYM_OF", "leads"),
    ("LOCATION_OF", "leads"),
    ("SYNONYM_OF", "leads"),
    ("CAPITAL_OF", "leads"),
    ("BIRTHPLACE_OF", "pt"),
]
TRIPLE = ("subject", "relation", "object")
SAMPLE = 50


def sample(pairs: pl.DataFrame) -> pl.DataFrame:
    """By a hash of the pair, so that the sample changes no more than the pairs do."""
    lots = [crc32((a + b).encode()) for a, b in pairs.select("subject", "object").rows()]
    drawn = pairs.with_columns(lot=pl.Series(lots, dtype=pl.Int64))
    return drawn.filter(pl.col("lot") % 2 == 0).sort("lot").head(SAMPLE)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--kb", type=Path, help="a folder in which to keep the built corpora")
    parser.add_argument("--unlabelled", action="store_true", help="print what needs a label")
    given = parser.parse_args()
    labels = pl.read_csv(LABELS / "sample.tsv", separator="\t", quote_char=None)
    with ExitStack() as stack:
        folder = given.kb or Path(stack.enter_context(TemporaryDirectory()))
        kb = stack.enter_context(KnowledgeBase(folder))
        for relation, corpus in RUNS:
            lang, file = CORPORA[corpus]
            if corpus not in [source.name for source in kb.sources()]:
                kb.build(given.data / "corpora" / file, lang, name=corpus)
            seeds = LABELS / f"{lang}-{relation}.txt"
            learned = kb.learn(seeds, relation, Material(corpus), "espresso")
            drawn = sample(learned.pairs).join(labels, TRIPLE, how="left", maintain_order="left")
            grades = drawn["label"].cast(pl.Int64).drop_nulls()
            right = wilson((grades == 3).sum() / max(len(grades), 1), max(len(grades), 1))
            print(
                f"{relation} in {corpus}: {learned.pairs.height:,} new pairs; patterns accepted: "
                f"{learned.classes.height}; {right.value:.0%} right ({right.low:.0%}-"
                f"{right.high:.0%}) of {len(grades)} labelled, {drawn.height} drawn",
                flush=True,
            )
            if given.unlabelled:
                for row in (
                    drawn.filter(pl.col("label").is_null()).select(*TRIPLE, "example").rows()
                ):
                    print(*row, sep="\t")


if __name__ == "__main__":
    main()
