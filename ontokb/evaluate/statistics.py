"""Statistics of scores against labels. One that cannot be computed is None."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
import polars as pl
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]
_Z = 1.959964


@dataclass(frozen=True)
class Share:
    """A proportion, with its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, count: float) -> Share:
    """Wilson's interval, which stays sound for small samples and shares near 0 or 1."""
    pull = _Z**2 / count
    centre, half = (
        share + pull / 2,
        _Z * sqrt(max(0, share * (1 - share)) / count + pull / count / 4),
    )
    return Share(share, max(0, (centre - half) / (1 + pull)), min(1, (centre + half) / (1 + pull)))


def weighted_share(values: Numbers, weights: Numbers) -> Share:
    """The interval is that of Kish's effective sample size."""
    total = weights.sum()
    return wilson(float(values @ weights / total), float(total**2 / (weights @ weights)))


def pearson(x: Numbers, y: Numbers) -> float | None:
    """Over the places where `x` is known."""
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    return float(np.corrcoef(x, y)[0, 1]) if len(x) > 2 and np.ptp(x) and np.ptp(y) else None


def roc_area(scores: Numbers, right: NDArray[np.bool_]) -> float | None:
    """The chance that a right item outscores a wrong one, a tie counting half."""
    hits, misses = int(right.sum()), int((~right).sum())
    if not hits or not misses:
        return None
    ranks = pl.Series(scores).rank("average").to_numpy()
    return float((ranks[right].sum() - hits * (hits + 1) / 2) / (hits * misses))


def calibration_error(confidence: Numbers, right: Numbers, weights: Numbers) -> float:
    """The mean gap between confidence and the share right, over ten bins of equal width."""
    bins = (confidence * 10).astype(int).clip(0, 9)
    return float(np.abs(np.bincount(bins, weights * (confidence - right))).sum() / weights.sum())


def kappa(one: Sequence[int], other: Sequence[int]) -> float | None:
    """Cohen's: `(agreement - chance) / (1 - chance)`."""
    agreement = sum(a == b for a, b in zip(one, other, strict=True)) / len(one)
    theirs = Counter(other)
    chance = sum(count * theirs[label] for label, count in Counter(one).items()) / len(one) ** 2
    return (agreement - chance) / (1 - chance) if chance < 1 else None
