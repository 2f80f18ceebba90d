"""Costa's corpus metrics and the hit-count metrics, for triples of one language."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ontokb.score.counting import Context, Counted, Counter, Totals
from ontokb.score.hits import Phrase, best_hits, finite, hit_metrics
from ontokb.score.wordlists import content_words


def counted_metrics(
    triples: pl.DataFrame, lang: str, counted: Counted, context: Context, phrases: Sequence[Phrase]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row of metrics for each triple, and which of its terms the corpus has."""
    counter = Counter(triples, lang, context, phrases)
    totals = counter.total(counted(counter))
    known = triples.select(
        "subject",
        "object",
        has_subject=totals.subject[:, 0] > 0,
        has_object=totals.object[:, 0] > 0,
    )
    codes = triples.select("relation", subject=counter.subject, object=counter.object)
    hits = hit_metrics(best_hits(codes, phrases, totals.hits), totals.size.sentences, least=1)
    hits = hits.select(pl.when(known["has_subject"] & known["has_object"]).then(pl.all()))
    return corpus_metrics(totals).hstack(hits), known


def averaged(
    metrics: pl.DataFrame, known: pl.DataFrame, lang: str, counted: Counted, context: Context
) -> pl.DataFrame:
    """Where the corpus lacks a multiword term, the mean of the corpus metrics over its words."""
    words = _word_pairs(known, lang)
    if words.is_empty():
        return metrics
    counter = Counter(words, lang, context)
    by_word = corpus_metrics(counter.total(counted(counter))).with_columns(words["index"])
    means = by_word.group_by("index").agg(pl.all().mean().round(12))
    return metrics.with_row_index().update(means, on="index").drop("index")


def _word_pairs(known: pl.DataFrame, lang: str) -> pl.DataFrame:
    sides = ("subject", "object")
    usable = [pl.col(f"has_{side}") | pl.col(side).str.contains(" ") for side in sides]
    lacking = known.with_row_index().filter(
        *usable, ~pl.all_horizontal("has_subject", "has_object")
    )
    for side in sides:
        whole, words = pl.concat_list(side), content_words(pl.col(side), lang)
        parts = pl.when(f"has_{side}").then(whole).otherwise(words)
        lacking = lacking.with_columns(parts.alias(side)).explode(side).drop_nulls(side)
    return lacking


def corpus_metrics(totals: Totals) -> pl.DataFrame:
    """Costa's six metrics, with `df` a number of contexts out of `C`, and `f` of tokens out of `N`.

    cocitation  df(a,b) / (df(a) + df(b) - df(a,b))
    lsa_count   the cosine of the terms' rows of counts
    lsa_tfidf   the same, weighted (1 + log2 f) log2(C / df); a row's idf cancels unless it is 0
    lin         2 log df(a,b) / (log df(a) + log df(b)), or 0 when df(a,b) <= 1
    npmi        log(df(a,b) C / (df(a) df(b))) / -log(df(a,b) / C)
    sigma       s(a) s(b), with s(w) = log(f(w) / N) / log(1 / N)
    """
    contexts, _, tokens = map(np.float64, totals.size)
    df_a, squares_a, weights_a, f_a = totals.subject.T.astype(np.float64)
    df_b, squares_b, weights_b, f_b = totals.object.T.astype(np.float64)
    df, dot, weighted_dot = totals.both.T.astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        tfidf = weighted_dot / np.sqrt(weights_a * weights_b)
        metrics = pl.DataFrame(
            {
                "cocitation": df / (df_a + df_b - df),
                "lsa_count": dot / np.sqrt(squares_a * squares_b),
                "lsa_tfidf": np.where(np.maximum(df_a, df_b) < contexts, tfidf, np.nan),
                "lin": np.where(df > 1, 2 * np.log(df) / np.log(df_a * df_b), 0),
                "npmi": np.log(df * contexts / (df_a * df_b)) / np.log(contexts / df),
                "sigma": np.log(f_a / tokens) * np.log(f_b / tokens) / np.log(tokens) ** 2,
            }
        )
    return finite(metrics.select(pl.when(pl.Series((df_a > 0) & (df_b > 0))).then(pl.all())))
