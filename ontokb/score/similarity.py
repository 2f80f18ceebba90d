"""The metrics of terms that no edge need join."""

from dataclasses import replace

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import CORPUS_METRICS, HIT_METRICS
from ontokb.core.terms import normalise
from ontokb.score.evidence import SIDES
from ontokb.score.scoring import Scorer

OF_PAIR = (*CORPUS_METRICS, "vector_similarity")
OF_TRIPLE = (*HIT_METRICS, "svd")


def pair_metrics(
    scorer: Scorer, edges: pl.DataFrame, lang: str, pair: tuple[str, str]
) -> pl.DataFrame:
    """A row of metrics for each relation that might lead from the first term to the second."""
    relations = {phrase.relation for phrase in scorer.phrases(lang)} | set(
        edges["relation"].unique()
    )
    subject, obj = (pl.lit(normalise(term)) for term in pair)
    triples = pl.DataFrame({"relation": sorted(relations or {"HYPERNYM_OF"})})
    measured = scorer.measure(_in(lang, triples.with_columns(subject=subject, object=obj)), edges)
    return measured.select("relation", *OF_PAIR, *OF_TRIPLE)


def nearest_terms(
    scorer: Scorer, edges: pl.DataFrame, lang: str, term: str, by: str
) -> pl.DataFrame:
    """The source's terms that have something in common with this one, the nearest first."""
    if by not in OF_PAIR:
        raise OntokbError(f"cannot rank by '{by}'. Choose from {', '.join(OF_PAIR)}")
    terms = pl.concat(edges.filter(pl.col(f"{s}_lang") == lang).select(object=s) for s in SIDES)
    others = terms.unique().filter(pl.col("object").str.to_lowercase() != normalise(term).lower())
    triples = _in(lang, others.with_columns(subject=pl.lit(normalise(term)), relation=pl.lit("")))
    measured = replace(scorer, grammars={}).measure(triples, edges.clear())
    if measured.height and measured[by].is_null().all():
        lacks = (
            "the model has no vector" if by == "vector_similarity" else "the corpus gives no value"
        )
        raise OntokbError(f"{lacks} for '{term}'. Check its spelling, or rank by another metric")
    near = measured.filter(pl.col(by) > 0).sort(by, "object", descending=[True, False])
    return near.select(pl.col("object").alias("term"), *OF_PAIR)


def _in(lang: str, triples: pl.DataFrame) -> pl.DataFrame:
    return triples.with_columns(subject_lang=pl.lit(lang), object_lang=pl.lit(lang))
