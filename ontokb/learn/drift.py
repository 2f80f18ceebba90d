"""Guards that keep bootstrapping near its seeds."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.learn.framework import Study
from ontokb.learn.text import PAIR, Text

_AGREED = 0.85
"""The share of the seeds that makes it a rule for a slot to hold names, or common nouns."""
_SLACK = 0.75
_FAITHFUL = 0.25
"""A pattern has drifted when fewer of its links are like the seeds."""
_ANCHOR_PATTERNS = 10


def like_the_seeds(study: Study, links: pl.DataFrame) -> pl.DataFrame:
    """Keep the links whose terms are of the seeds' kinds, if their pattern mostly finds such.

    It looks at the first seeds alone, so that no round can move the standard.
    """
    subject, object_ = (_of_a_kind(study.text, study.seeds[side], links[side]) for side in PAIR)
    alike = pl.col("alike")
    judged = links.with_columns(alike=subject & object_)
    return judged.filter(alike, alike.mean().over("pattern") >= _FAITHFUL).drop("alike")


def characteristic(study: Study, links: pl.DataFrame) -> pl.DataFrame:
    """TEASE's anchors: leave out pairs that so many patterns join that they tell of none."""
    every = study.forms.between(links.select(pl.col(PAIR).str.to_lowercase()))
    vague = every.filter(pl.col("pattern").n_unique().over(PAIR) > _ANCHOR_PATTERNS)
    lower = [pl.col(side).str.to_lowercase() for side in PAIR]
    return links.join(vague, left_on=lower, right_on=PAIR, how="anti")


def _of_a_kind(text: Text, seeds: pl.Series, terms: pl.Series) -> NDArray[np.bool_]:
    """Names where the seeds are names, and otherwise no further from them than they lie apart."""
    is_name: NDArray[np.bool_] = terms.str.contains(r"^\p{Lu}").to_numpy()
    names = _share_of_names(text, seeds)
    if names >= _AGREED:
        return is_name
    fits = ~is_name | (names > 1 - _AGREED)
    known = text.vectors(seeds.unique(maintain_order=True))
    known = known[known.any(axis=1)]
    if len(known) < 5:
        return fits
    others = known.sum(axis=0) - known
    apart = (known * others).sum(axis=1) / np.linalg.norm(others, axis=1)
    centre, vectors = known.sum(axis=0), text.vectors(terms)
    near = vectors @ centre / np.linalg.norm(centre) >= _SLACK * np.quantile(apart, 0.1)
    fits &= near | is_name | ~vectors.any(axis=1)
    return fits


def _share_of_names(text: Text, terms: pl.Series) -> float:
    """Going by how the corpus writes them, since a list may put a capital on any word."""
    found = text.occurrences(terms)
    first = found["first"].to_numpy()
    capital = text.tokens(pl.col("form").str.contains(r"^\p{Lu}"))[first]
    inside = first != text.shard.bounds[found["sentence"].to_numpy()]
    uses = found.with_columns(capital=capital).filter(inside)
    names = uses.group_by("term").agg(pl.col("capital").mean() > 0.5)["capital"]
    return float(np.mean(names.to_numpy())) if len(names) else 0.5
