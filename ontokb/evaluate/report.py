"""What judgements say of a source: its precision, the reviewers' agreement, the metrics' worth."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
import polars as pl

from ontokb.core.properties import KEY, METRICS
from ontokb.evaluate.judgements import ACCEPTABLE, GRADE, RIGHT
from ontokb.evaluate.statistics import Share, kappa, pearson, weighted_share
from ontokb.score.model import STRATUM

ALL = "all"
_THRESHOLDS = [step / 20 for step in range(20)]


@dataclass(frozen=True)
class Agreement:
    """Over each two reviewers' labels on one triple."""

    pairs: int
    exact: float
    relaxed: float
    kappa: float | None
    """Cohen's; with more than two reviewers, its mean over each two, by their shared triples."""


@dataclass(frozen=True)
class Stratum:
    triples: int
    judged: int
    labels: list[Share]
    """The share of each label, from 0 up. The last is the precision."""
    agreement: Agreement | None
    correlations: dict[str, float | None]


@dataclass(frozen=True)
class Cut:
    """What a threshold keeps, estimated for all the triples of the judged strata."""

    threshold: float
    kept: float
    precision: Share


@dataclass(frozen=True)
class Report:
    scale: int
    reviewers: list[str]
    strata: dict[str, Stratum]
    """Each relation, and `all`, in which each relation weighs as it does in the source."""
    curve: list[Cut]


def verdicts(judged: pl.DataFrame) -> pl.DataFrame:
    """For each triple, the share of reviewers who found it `right`, and their mean `grade`."""
    return judged.group_by(KEY, maintain_order=True).agg(right=RIGHT.mean(), grade=GRADE.mean())


def report(edges: pl.DataFrame, judged: pl.DataFrame) -> Report:
    """`judged` holds judgements of some of these edges."""
    if judged["scale"].n_unique() > 1:
        coarse = pl.col("label").replace({2: 1, 3: 2})
        judged = judged.with_columns(
            label=pl.when(pl.col("scale") == 3).then(coarse).otherwise("label"), scale=2
        )
    scale: int = judged["scale"][0]
    edges = edges.select(*KEY, STRATUM, "confidence", *METRICS)
    edges = edges.with_columns(triples=pl.len().over("stratum"))
    shares = [(pl.col("label") == label).mean().alias(str(label)) for label in range(scale + 1)]
    sample = edges.join(judged.group_by(KEY).agg(*shares, grade=GRADE.mean()), KEY).sort(KEY)
    sample = sample.with_columns(weight=pl.col("triples") / pl.len().over("stratum"))
    parts = {
        name: part
        for (name,), part in sample.sort("stratum").group_by("stratum", maintain_order=True)
    }
    strata = {name: _stratum(part, judged, scale) for name, part in (parts | {ALL: sample}).items()}
    covered = edges.filter(pl.col("stratum").is_in(list(parts)))["confidence"].to_numpy()
    curve = [
        Cut(threshold, float(np.mean(covered >= threshold)), _share(kept, scale))
        for threshold in _THRESHOLDS
        if (kept := sample.filter(pl.col("confidence") >= threshold)).height
    ]
    return Report(scale, sorted(judged["reviewer"].unique()), strata, curve)


def _share(sample: pl.DataFrame, label: int) -> Share:
    return weighted_share(sample[str(label)].to_numpy(), sample["weight"].to_numpy())


def _stratum(sample: pl.DataFrame, judged: pl.DataFrame, scale: int) -> Stratum:
    grades = sample["grade"].to_numpy()
    return Stratum(
        round(sample["weight"].sum()),
        sample.height,
        [_share(sample, label) for label in range(scale + 1)],
        _agreement(judged.join(sample, KEY, how="semi")),
        {name: pearson(sample[name].to_numpy(), grades) for name in ("confidence", *METRICS)},
    )


def _agreement(judged: pl.DataFrame) -> Agreement | None:
    labels = judged.select(*KEY, "reviewer", "label", acceptable=ACCEPTABLE)
    pairs = labels.join(labels, KEY).filter(pl.col("reviewer") < pl.col("reviewer_right"))
    if pairs.is_empty():
        return None
    exact, relaxed = (
        fmean(pairs[name] == pairs[f"{name}_right"]) for name in ("label", "acceptable")
    )
    kappas = [
        (value, two.height)
        for two in pairs.partition_by("reviewer", "reviewer_right")
        if (value := kappa(two["label"].to_list(), two["label_right"].to_list())) is not None
    ]
    return Agreement(
        pairs.height, exact, relaxed, fmean(*zip(*kappas, strict=True)) if kappas else None
    )
