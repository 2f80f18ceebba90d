"""Scoring: its share of a build, and its metrics against scikit-learn on the same text.

The peer counts the same terms with CountVectorizer, and computes only three of the metrics.
"""

import time
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from benchmarks import harness
from ontokb.core.progress import Progress
from ontokb.kb import KnowledgeBase
from ontokb.score.metrics import counted_metrics
from ontokb.text.corpus import Corpus
from ontokb.text.shard import Shard


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--corpus", default="wikipedia-pt-leads.jsonl.gz")
    parser.add_argument("--lang", default="pt")
    arguments = parser.parse_args()
    text = arguments.data / "corpora" / arguments.corpus
    with TemporaryDirectory() as folder:
        clock = StepClock()
        with KnowledgeBase(folder, progress=clock) as kb:
            build = harness.call(lambda: kb.build(text, arguments.lang, name="text", jobs=1))
            source, edges = kb.source("text"), kb.store.triples("text").edges
        scoring = clock.spent["Scoring"]
        print(
            f"scoring {edges.height:,} edges over {source.tokens:,} tokens: {scoring:.2f} s of "
            f"processor time, {scoring / build.cpu_seconds:.0%} of the build"
        )
        shards = list(Corpus.open(kb.folder, source.corpus).shards())
        texts, counted = list(map(lemmatised, shards)), partial(count, shards)
        ours = harness.call(
            lambda: counted_metrics(edges, arguments.lang, counted, "document", ()), 3
        )
        peer = harness.call(lambda: with_scikit_learn(edges, pl.concat(texts).to_list()))
        harness.report("corpus metrics", ours, "scikit-learn", peer)
        again = harness.command(*harness.ONTOKB, "--kb", folder, "score", "text")
        harness.report("ontokb score", again, "a whole build", build)


class StepClock(Progress):
    def __init__(self) -> None:
        self.spent: dict[str, float] = {}

    @contextmanager
    def step(self, description, total=None, unit=""):
        started = time.process_time()
        yield lambda amount: None
        self.spent[description] = time.process_time() - started


def count(shards, counter):
    return map(counter, shards)


def lemmatised(shard: Shard) -> pl.Series:
    lemmas = shard.words["lemma"].gather(shard.word)
    tokens = pl.DataFrame({"doc": np.repeat(shard.doc, np.diff(shard.bounds)), "lemma": lemmas})
    return tokens.group_by("doc", maintain_order=True).agg(pl.col("lemma").str.join(" "))["lemma"]


def with_scikit_learn(edges: pl.DataFrame, texts: list[str]) -> list[np.ndarray]:
    """Cocitation and the two cosines, for terms of up to four words."""
    subjects, objects = (edges[side].str.to_lowercase().to_list() for side in ("subject", "object"))
    terms = {term: place for place, term in enumerate(dict.fromkeys(subjects + objects))}
    counts = CountVectorizer(vocabulary=terms, ngram_range=(1, 4), token_pattern=r"\S+").transform(
        texts
    )
    a, b = ([terms[term] for term in side] for side in (subjects, objects))
    weighted = TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(counts)
    matrices = ((counts > 0).T.tocsr().astype(float), normalize(counts.T), normalize(weighted.T))
    both, *cosines = (np.ravel(rows[a].multiply(rows[b]).sum(axis=1)) for rows in matrices)
    df = np.ravel(matrices[0].sum(axis=1))
    return [both / (df[a] + df[b] - both).clip(1), *cosines]


if __name__ == "__main__":
    main()
