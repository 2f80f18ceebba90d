"""Precision and yield of a language's grammar, from the model-labelled samples in `labels/`.

A sample is a fixed draw, by seed, of the distinct triples of one half of the documents, before any
confidence filter. Grammars are tuned on the `train` half, and figures come from the `test` half.
Once a `test` sample's errors are read to tune a grammar, its rows must be marked `train`: no later
sample holds them.
"""

import re
import zlib
from pathlib import Path

import polars as pl

from benchmarks import harness
from ontokb import KnowledgeBase, Selection
from ontokb.core.resources import cache_folder
from ontokb.extract.encoded import subject_of
from ontokb.text.corpus import Corpus

LABELS = Path(__file__).parents[2] / "labels"
COLUMNS = ("doc", "subject", "relation", "object", "pattern", "label", "corpus", "split")
TRIPLE = ("subject", "relation", "object")
CORPORA = {
    "pt": ("wikipedia-pt*.jsonl.gz", "pt_bosque-*.conllu.gz"),
    "it": ("wikipedia-it*.jsonl.gz", "it_isdt-*.conllu.gz"),
    "en": ("wikipedia-en*.jsonl.gz", "en_ewt-*.conllu.gz"),
}
TEMPLATED = r"(?i)munic[ií]p|freguesia|comun[ae]\b|concelho|microrregi|mesorregi|decennio"
"""Sentences with these words fill at most a tenth of a sample."""


def digest(text: str) -> int:
    return zlib.crc32(text.encode())


def subject_coverage(corpus: Corpus) -> tuple[int, int]:
    """How many titled documents give a hypernym for their subject, and how many there are.

    The subject is any term that shares a word with the title.
    """

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"\w{3,}|^\w+$", text.lower())}

    titles = {
        doc: stems(subject_of(title))
        for shard in corpus.shards()
        for doc, title in shard.documents["id", "title"].drop_nulls().rows()
    }
    hyponyms = corpus.mentions().filter(relation="HYPERNYM_OF").select("doc", "object").collect()
    covered = {doc for doc, term in hyponyms.rows() if stems(term) & titles.get(doc, set())}
    return len(covered), len(titles)


def build(data: Path, lang: str) -> pl.DataFrame:
    """The edges of all the language's corpora. Annotation is kept from run to run."""
    tables = []
    with KnowledgeBase(cache_folder() / "quality" / lang) as kb:
        for file in sorted(f for name in CORPORA[lang] for f in (data / "corpora").glob(name)):
            source = kb.build(file, lang, jobs=1).source
            tables += [
                t.with_columns(corpus=pl.lit(file.name))
                for t in kb.edges(Selection((source.name,)))
            ]
            covered, titled = subject_coverage(Corpus.open(kb.folder, source.corpus))
            if titled:
                print(f"{file.name}: {covered / titled:.1%} of {titled:,} subjects have a hypernym")
    return pl.concat(tables)


def unread(edges: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Without the triples that tuning saw, and others that may come from their sentences."""
    seen = labels.filter(split="train")
    for key in (TRIPLE, ("doc", "relation", "subject"), ("doc", "relation", "object")):
        edges = edges.join(seen, key, how="anti", maintain_order="left")
    return edges


def draw(edges: pl.DataFrame, split: str, seed: int, size: int) -> pl.DataFrame:
    keys = edges.select(pl.concat_str(TRIPLE, separator=" ")).to_series()
    return (
        edges.with_columns(
            split=pl.Series([("train", "test")[digest(doc) % 2] for doc in edges["doc"]]),
            # A checksum of a checksum, since one alone orders alike whatever the seed.
            order=pl.Series([digest(f"{digest(key) * (2 * seed + 1)}") for key in keys]),
            pattern=pl.col("patterns").list.first(),
        )
        .filter(pl.col("split") == split)
        .sort("order", *TRIPLE)
        .with_columns(templated=pl.col("sentence").str.contains(TEMPLATED))
        .filter(~pl.col("templated") | (pl.col("templated").cum_sum().over("kind") <= size // 10))
        .filter(pl.int_range(pl.len()).over("kind") < size)
    )


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--lang", choices=CORPORA, required=True)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=100, help="triples of each relation")
    parser.add_argument("--unlabelled", type=Path, help="write the sample's unlabelled rows here")
    args = parser.parse_args()
    inferred = pl.col("method") == "multiword"
    edges = (
        build(args.data, args.lang)
        .unique(TRIPLE, keep="first", maintain_order=True)
        .with_columns(kind=pl.when(inferred).then(pl.lit("inferred")).otherwise("relation"))
    )
    schema = dict.fromkeys(COLUMNS, pl.String) | {"label": pl.Int8}
    labels = pl.read_csv(LABELS / f"{args.lang}.tsv", separator="\t", schema=schema)
    pool = unread(edges, labels) if args.split == "test" else edges
    sample = draw(pool, args.split, args.seed, args.size).join(
        labels.select(*TRIPLE, "label").unique(TRIPLE), TRIPLE, how="left", maintain_order="left"
    )
    print(f"{'':14} {'yield':>7} {'sample':>7} {'labelled':>9} {'judged 3':>9}")
    for kind, count in edges["kind"].value_counts(sort=True).rows():
        judged = sample.filter(kind=kind)["label"]
        share = f"{(judged == 3).mean():.0%}" if judged.count() else ""
        print(f"{kind:14} {count:7,} {len(judged):7} {judged.count():9} {share:>9}")
    if args.unlabelled:
        rows = sample.filter(pl.col("label").is_null()).sort("kind", "order")
        rows.select(*COLUMNS, "sentence").write_csv(args.unlabelled, separator="\t")


if __name__ == "__main__":
    main()
