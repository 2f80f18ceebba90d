"""Feature spaces, and the similarities that compare vectors in them.

A space takes links counted by `pattern`, `subject` and `object`: their `count`, the pattern's
`frequency` and the `total` of all patterns.
"""

import polars as pl

from ontokb.learn.framework import Study
from ontokb.learn.text import PAIR

_VECTOR = ("pattern", "slot", "feature", "count", "weight")
_COUNT, _WEIGHT = pl.col("count"), pl.col("weight")


def pair_feature() -> pl.Expr:
    return pl.concat_str(PAIR, separator="\t").alias("feature")


def mutual_information(joint: pl.Expr, one: pl.Expr, other: pl.Expr, total: pl.Expr) -> pl.Expr:
    """`log2(joint * total / (one * other))` (Church and Hanks)."""
    return (joint.cast(pl.Float64) * total / one / other).log(2)


def _by_pair(links: pl.DataFrame, weight: pl.Expr) -> pl.DataFrame:
    return links.with_columns(pair_feature(), slot=pl.lit("pair"), weight=weight).select(_VECTOR)


def pairs(links: pl.DataFrame, study: Study) -> pl.DataFrame:
    """A pattern is the pairs that it joins."""
    return _by_pair(links, _COUNT)


def pair_associations(links: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Pairs weighted by `pmi / max pmi`, discounted for rarity (Pantel and Pennacchiotti)."""
    met, frequency = _COUNT.sum().over(PAIR), pl.col("frequency")
    rarer = pl.min_horizontal(met, frequency)
    pmi = mutual_information(_COUNT, met, frequency, pl.col("total")).clip(0)
    discounted = pmi * _COUNT / (_COUNT + 1) * rarer / (rarer + 1)
    return _by_pair(links, discounted / discounted.max().clip(1e-9))


def rare_pairs(links: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Pairs weighted by `-log2 p(subject) p(object)`: how unlikely it is to share one by chance."""
    subject, object_ = (_COUNT.sum().over(side) / _COUNT.sum() for side in PAIR)
    return _by_pair(links, -(subject * object_).log(2))


def fillers(links: pl.DataFrame, study: Study) -> pl.DataFrame:
    """The terms in each slot, weighted by their mutual information with the pattern (Lin)."""
    slots = links.unpivot(PAIR, index=("pattern", "count"), variable_name="slot")
    counted = slots.group_by("pattern", "slot", feature="value").agg(_COUNT.sum())
    own, word, every = (_COUNT.sum().over("slot", *rest) for rest in (["pattern"], ["feature"], []))
    return counted.with_columns(weight=mutual_information(_COUNT, own, word, every)).filter(
        _WEIGHT > 0
    )


def shared() -> pl.Expr:
    """How many features are shared."""
    return pl.len()


def shared_weight() -> pl.Expr:
    return _WEIGHT.sum()


def mi() -> pl.Expr:
    """Benotto: `log2(joint * N / (pattern_count * pair_count))`."""
    counts = (pl.col(name).first() for name in ("frequency", "probe_count", "total"))
    return mutual_information(_COUNT.sum(), *counts)


def lmi() -> pl.Expr:
    """Benotto, after Evert: `joint * MI`."""
    return _COUNT.sum() * mi()


def precision() -> pl.Expr:
    """Ravichandran and Hovy: the share of its known subjects that have their object, smoothed."""
    return pl.col("right_subject").first() / (pl.col("known_subject").first() + 1)


def reliability() -> pl.Expr:
    """Espresso: the mean over the probe of `pmi / max pmi * r`, weighted here by `r`."""
    return (_WEIGHT * pl.col("probe_weight")).sum() / pl.col("probe_mass").first()


def slot_overlap() -> pl.Expr:
    """Lin and Pantel: `sqrt(simX * simY)`, each the shared fillers' share of a slot's weight."""
    share = (_WEIGHT + pl.col("probe_weight")) / (pl.col("mass") + pl.col("probe_mass"))
    x, y = (share.filter(pl.col("slot") == side).sum() for side in PAIR)
    return (x * y).sqrt()
