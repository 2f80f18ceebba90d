"""Labelled edges from judgements or a reference, and how well a model fitted to them does."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontokb.core.properties import KEY
from ontokb.core.relations import Inventory
from ontokb.core.triples import turned
from ontokb.evaluate.report import ALL, verdicts
from ontokb.evaluate.statistics import Numbers, calibration_error, pearson, roc_area
from ontokb.score.evidence import SIDES
from ontokb.score.model import STRATUM, Examples, Model
from ontokb.score.scoring import Scorer

LEAST_LABELS = 20
_FOLDS = 5
_LEAST_CONFIRMED = 10
_MOST_ROWS = 5_000
# A reference favours short, common terms, so however large it is, it counts as this many labels.
_REFERENCE_WORTH = 200


@dataclass(frozen=True)
class Quality:
    roc_area: float | None
    correlation: float | None
    calibration_error: float | None
    """Absent against a reference, which cannot tell how many triples are true."""


@dataclass(frozen=True)
class Comparison:
    """The shipped model, and the fitted one on labels that it did not see."""

    labels: int
    shipped: Quality
    fitted: Quality


def judged_labels(edges: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame:
    """What `labelled` takes, from reviewers."""
    labels = edges.select(KEY).with_row_index().join(verdicts(judged), KEY)
    return labels.select("index", "right", "grade", weight=1.0, coverage=1.0)


def reference_labels(
    edges: pl.DataFrame, reference: pl.DataFrame, inventory: Inventory
) -> pl.DataFrame:
    """What `labelled` takes, for the edges of which a reference knows both terms.

    One that it holds is right, and one whose opposite alone it holds is wrong. The rest are true or
    not: `coverage` is set so that as many are true as the edges' confidence expects.
    """
    families = {name: found.family for name, found in inventory.relations.items() if found.family}
    held = reference.select(KEY).with_columns(pl.col("relation").replace(families)).unique()
    terms = pl.concat(held.select(lang=f"{side}_lang", term=side) for side in SIDES).unique()
    known = edges.select(*KEY, STRATUM, "confidence").with_row_index()
    for side in SIDES:
        known = known.join(
            terms, left_on=(f"{side}_lang", side), right_on=("lang", "term"), how="semi"
        )
    known = (
        known.with_columns(pl.col("relation").replace(families))
        .join(held.with_columns(held=True), KEY, how="left")
        .join(turned(held, pl.lit(True)).with_columns(opposite=True), KEY, how="left")
        .sort("index")
    )
    right, opposite = pl.col("held").is_not_null(), pl.col("opposite").is_not_null()
    coverage = (right.sum() / pl.col("confidence").sum()).over("stratum").clip(upper_bound=1)
    labels = known.with_columns(
        right=right.cast(pl.Float64),
        coverage=pl.when(opposite & ~right).then(1.0).otherwise(coverage),
        lot=np.random.default_rng(0).random(known.height),
    ).filter(
        right.sum().over("stratum") >= _LEAST_CONFIRMED,
        pl.col("lot").rank().over("stratum") <= _MOST_ROWS,
    )
    weight = (_REFERENCE_WORTH / right.sum().clip(1).over("stratum")).clip(upper_bound=1)
    return labels.select("index", "right", grade="right", weight=weight, coverage="coverage")


def labelled(scorer: Scorer, edges: pl.DataFrame, labels: pl.DataFrame) -> Examples:
    """The examples to fit: the edges at each `index`, with the labels' other columns."""
    rows, values = Examples.joined(list(scorer.examples(edges, labels["index"])))
    order = rows["index"].arg_sort()
    return Examples(rows[order].join(labels, "index", maintain_order="left"), values[order])


def cross_validated(examples: Examples, fitting: Callable[[Examples], Model]) -> Numbers:
    """Each example's confidence, from a model fitted to the other folds."""
    folds = np.random.default_rng(0).permutation(len(examples.values)) % _FOLDS
    confidence = np.empty(len(folds))
    for fold in range(_FOLDS):
        model = fitting(examples.take(folds != fold))
        confidence[folds == fold] = model.confidence(examples.take(folds == fold))
    return confidence


def compared(rows: pl.DataFrame, shipped: Numbers, fitted: Numbers) -> dict[str, Comparison]:
    rows = rows.with_columns(shipped=shipped, fitted=fitted)
    parts = {name: rows.filter(stratum=name) for name in sorted(rows["stratum"].unique())}
    return {
        name: Comparison(part.height, quality(part, "shipped"), quality(part, "fitted"))
        for name, part in (parts | {ALL: rows}).items()
    }


def quality(rows: pl.DataFrame, column: str) -> Quality:
    confidence, right, grade, weight = (
        rows[n].to_numpy() for n in (column, "right", "grade", "weight")
    )
    error = calibration_error(confidence, right, weight) if (rows["coverage"] == 1).all() else None
    return Quality(roc_area(confidence, right > 0.5), pearson(confidence, grade), error)
