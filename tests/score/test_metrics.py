"""Each metric against its formula, written the slow and obvious way."""

from itertools import product
from math import log, log2, sqrt
from statistics import mean
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokb.core.properties import CORPUS_METRICS, HIT_METRICS
from ontokb.score.hits import hit_metrics, phrases_of
from ontokb.score.metrics import averaged, counted_metrics
from ontokb.score.smoothing import Smoothed
from tests.support.shards import shard_of

TERMS = ["p", "q", "r", "p q", "q r p", "z", "z r"]
PAIRS = [(a, b) for a, b in product(TERMS, TERMS) if a != b]
SAYS = ["{subject} has {object}", "{object} in {subject}", "so {subject} has {object} too"]
TOKENS = st.sampled_from([*"ppqqr", "has", "has", "in", "so", "too", "um"])
SENTENCES = st.lists(TOKENS, min_size=1, max_size=9).map(" ".join)
CORPORA = st.lists(st.lists(SENTENCES, max_size=4), min_size=1, max_size=7)


def measured(documents, context="document", cut=None, pairs=PAIRS, symmetric=frozenset()):
    shards = [shard_of(part) for part in (documents[cut:], documents[: cut or 0]) if part]
    shards.append(shard_of([["p has q"]], lang="it"))
    triples = pl.DataFrame(pairs, ["subject", "object"], orient="row").with_columns(
        relation=pl.lit("R")
    )
    phrases = phrases_of({"R": SAYS}, symmetric)
    counting = ("pt", lambda count: map(count, shards), context)
    return averaged(*counted_metrics(triples, *counting, phrases), *counting)


def occurrences(phrase, sentences):
    words = phrase.split()
    return sum(
        s[i : i + len(words)] == words for s in map(str.split, sentences) for i in range(len(s))
    )


def ratio(a, b):
    return a / b if b else None


def cosine(u, v):
    return ratio(np.dot(u, v), sqrt(np.dot(u, u) * np.dot(v, v)))


def naive_corpus_metrics(a, b, contexts):
    u, v = ([occurrences(term, context) for context in contexts] for term in (a, b))
    if not any(u) or not any(v):
        parts = [[t] if any(row) else t.split() * (" " in t) for t, row in ((a, u), (b, v))]
        each = [naive_corpus_metrics(x, y, contexts) for x, y in product(*parts)]
        known = [[row[i] for row in each if row[i] is not None] for i in range(6)]
        return [mean(values) if values else None for values in known]
    size, tokens = len(contexts), sum(len(s.split()) for context in contexts for s in context)
    df_a, df_b, df = (np.count_nonzero(row) for row in (u, v, np.multiply(u, v)))
    tfidf = [
        [f and (1 + log2(f)) * log2(size / n) for f in row] for row, n in ((u, df_a), (v, df_b))
    ]
    return [
        df / (df_a + df_b - df),
        cosine(u, v),
        cosine(*tfidf),
        2 * log(df) / (log(df_a) + log(df_b)) if df > 1 else 0,
        ratio(log2(df * size / (df_a * df_b)), -log2(df / size)) if df else None,
        ratio(log(sum(u) / tokens) * log(sum(v) / tokens), log(1 / tokens) ** 2),
    ]


def naive_hit_metrics(a, b, sentences):
    if not occurrences(a, sentences) or not occurrences(b, sentences):
        return [None] * 5

    def hits(*parts):
        """An article may stand before a term."""
        options = [
            [p, f"{p} um"] if p in ("so", "has", "in") and i + 1 < len(parts) else [p]
            for i, p in enumerate(parts)
        ]
        return sum(occurrences(" ".join(words), sentences) for words in product(*options))

    phrases = [((a,), "has", (b,)), ((b,), "in", (a,)), (("so", a), "has", (b, "too"))]
    counts = [(hits(*e1, s), hits(s, *e2), hits(*e1, s, *e2)) for e1, s, e2 in phrases]
    p1, p2, p12 = max(counts, key=lambda row: row[2])
    if not p12:
        return [0, 0, 0, 0, None]
    size = len(sentences)
    nwd = ratio(max(log(p1), log(p2)) - log(p12), log(size) - min(log(p1), log(p2)))
    return [
        p12 / (p1 + p2 - p12),
        p12 / min(p1, p2),
        2 * p12 / (p1 + p2),
        max(0, log2(p12 * size / (p1 * p2))),
        nwd and max(0, nwd),
    ]


@given(CORPORA, st.sampled_from(["document", "sentence"]))
def test_corpus_metrics(documents, context):
    contexts = documents if context == "document" else [[s] for d in documents for s in d]
    rows = measured(documents, context).select(CORPUS_METRICS).rows()
    for (a, b), row in zip(PAIRS, rows, strict=True):
        assert list(row) == pytest.approx(naive_corpus_metrics(a, b, contexts), abs=1e-5), (a, b)


@given(CORPORA)
def test_hit_metrics(documents):
    documents.append(["so p has um q too", "r in p q", "p has"])
    sentences = [sentence for document in documents for sentence in document]
    for (a, b), row in zip(PAIRS, measured(documents).select(HIT_METRICS).rows(), strict=True):
        assert list(row) == pytest.approx(naive_hit_metrics(a, b, sentences)), (a, b)


@given(CORPORA, st.integers(1, 6))
def test_sharding_changes_no_bit(documents, cut):
    assert measured(documents).equals(measured(documents, cut=cut))


def test_a_symmetric_relation_has_hits_in_either_order():
    documents, pairs = [["p has q"]], [("q", "p")]
    assert measured(documents, pairs=pairs)["web_dice"][0] == 0
    assert measured(documents, pairs=pairs, symmetric={"R"})["web_dice"][0] == 1


def test_a_contraction_holds_its_article():
    shard = shard_of([["motor de carro", "motor do carro", "motor de", "carro"]])
    shard = type(shard)(
        **vars(shard) | {"words": shard.words.with_columns(pl.col("lemma").replace("do", "de o"))}
    )
    triples = pl.DataFrame({"subject": ["motor"], "relation": "R", "object": "carro"})
    phrases = phrases_of({"R": ["{subject} de {object}"]}, frozenset())
    metrics, _ = counted_metrics(triples, "pt", lambda count: [count(shard)], "document", phrases)
    assert metrics["web_jaccard"][0] == pytest.approx(2 / 3)


def test_a_search_engines_impossible_counts_are_clipped_and_its_few_hits_ignored():
    counts = pl.DataFrame({"p1": [10, 100], "p2": [5, 100], "p12": [20, 4]})
    clipped, few = hit_metrics(counts, size=1000, least=5).rows()
    assert clipped == pytest.approx((1, 1, 1, log2(400), 0))
    assert few == (0, 0, 0, 0, None)


@pytest.mark.parametrize("lone", [5, 40, 55, 300])
def test_pairs_with_the_same_evidence_are_smoothed_alike(lone):
    pairs = [(f"s{i}", f"o{i}") for i in range(lone)] + [("hub", f"t{i}") for i in range(9)]
    table = pl.DataFrame(pairs, ["subject", "object"], orient="row").with_columns(count=1)
    smoothed = Smoothed(table)
    for scores in (smoothed.plain(table[:lone]), smoothed.directed(table[:lone])):
        assert scores.max() == pytest.approx(scores.min(), abs=1e-5)


@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 8), st.sampled_from([0, 99]))
def test_smoothing_is_the_truncated_svd_of_ppmi(seed, size, rank, exact_up_to):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 9, (size, size + 3)) * (random.random((size, size + 3)) < 0.3)
    counts[0, 0] += 1
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    with np.errstate(divide="ignore"):
        ppmi = np.log(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0))).clip(0)
    u, s, v = np.linalg.svd(ppmi, full_matrices=False)
    if rank < len(s) and s[rank - 1] - s[rank] < 0.01:
        rank = len(s)  # a tie leaves the truncation undefined
    table = pl.DataFrame(
        [(f"s{i}", f"o{j}", int(n)) for (i, j), n in np.ndenumerate(counts)],
        ["subject", "object", "count"],
        orient="row",
    )
    with patch("ontokb.score.smoothing._EXACT", exact_up_to):
        smoothed = Smoothed(table.filter(pl.col("count") > 0), rank, rounds=30)
    expected = (u[:, :rank] * s[:rank]) @ v[:rank]
    assert smoothed.plain(table).to_numpy() == pytest.approx(expected.ravel(), abs=2e-3)
    if rank < 2 or (-np.diff(s[: rank + 1]) > 0.05).all():
        tapered = (u[:, :rank] * s[:rank] * (1 - np.arange(len(s[:rank])) / rank)) @ v[:rank]
        directed = (tapered + ppmi / 10).ravel()
        assert smoothed.directed(table).to_numpy() == pytest.approx(directed, abs=2e-3)
        backwards = table.select(subject="object", object="subject")
        assert smoothed.directed(backwards).to_numpy() == pytest.approx(-tapered.ravel(), abs=2e-3)
    assert smoothed.plain(pl.DataFrame({"subject": ["s0"], "object": "unseen"}))[0] is None
