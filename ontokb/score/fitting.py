"""Fitting a confidence model to labelled edges."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import polars as pl
from scipy.optimize import brentq, isotonic_regression, minimize
from threadpoolctl import threadpool_limits
lazy from sklearn.tree import DecisionTreeRegressor

from ontokb.core.errors import require
from ontokb.score.features import Values, as_in_small_graph, features
from ontokb.score.learners import Filter, Isotonic, Linear, Shares, Tree
from ontokb.score.model import EVERY, Examples, Model, logistic

Learner = Literal["logistic", "linear", "isotonic", "tree"]

# How far, in log odds, a weight is expected to stray from the model that fitting starts from.
_SPREADS = {EVERY: 0.3, "lang": 0.12, "stratum": 0.22}
_CONSTANT_SPREAD = 0.5
_RULE_SPREAD = 0.5
_SMALL_GRAPH_SHARE = 0.2
_LEAST_FOR_FILTER = 30


def fit(
    start: Model, examples: Examples, learner: Learner = "logistic", spread: float = 1
) -> Model:
    """The model that best explains the labels while staying near `start`.

    The examples' rows hold `right` (0-1), `weight` and `coverage`. That last is the chance that a
    true edge is labelled right: 1 for a reviewer, but less for a reference, from which many true
    triples are absent (Elkan and Noto, 2008). `spread` scales how far the weights may move.
    """
    with threadpool_limits(1):  # the products are too small to gain from threads
        model = _regression(start, _with_small_graphs(examples), spread)
    for stratum in examples.rows.filter(pl.col("coverage") < 1)["stratum"].unique():
        shift = _back_to_level(
            start, model, examples.take((examples.rows["stratum"] == stratum).to_numpy())
        )
        model.weights[stratum] = _added(model.weights[stratum], ["constant"], np.array([shift]))
    if learner == "logistic":
        return model
    truth = _truth(examples, model.confidence(examples))
    filters: dict[str, Filter] = {}
    for stratum, count in examples.rows["stratum"].value_counts().sort("stratum").rows():
        if count >= _LEAST_FOR_FILTER:
            own = (examples.rows["stratum"] == stratum).to_numpy()
            filters[stratum] = _FILTERS[learner](examples.values[own], truth[own])
    return model.model_copy(update={"filters": filters})


def _back_to_level(start: Model, model: Model, examples: Examples) -> float:
    """The log odds that restore the mean confidence: a reference cannot tell how much is true."""
    level, odds = logistic(start.odds(examples)).mean(), model.odds(examples)
    return float(brentq(lambda shift: logistic(odds + shift).mean() - level, -50, 50))


def _with_small_graphs(examples: Examples) -> Examples:
    """Each edge also as a tiny corpus would show it, so that the model holds for one too."""
    whole, small = (
        examples.rows.with_columns(pl.col("weight") * share)
        for share in (1 - _SMALL_GRAPH_SHARE, _SMALL_GRAPH_SHARE)
    )
    values = examples.values
    return Examples.joined([Examples(whole, values), Examples(small, as_in_small_graph(values))])


def _truth(examples: Examples, confidence: Shares) -> Shares:
    """The chance that each edge is true, given its label."""
    right, coverage = (examples.rows[name].to_numpy() for name in ("right", "coverage"))
    missed = confidence * (1 - coverage) / (1 - confidence * coverage).clip(1e-12)
    truth: Shares = right + (1 - right) * missed
    return truth


def _regression(start: Model, examples: Examples, spread: float) -> Model:
    """The most probable changes to the weights, each under a normal prior."""
    right, weight, coverage = (examples.rows[n].to_numpy() for n in ("right", "weight", "coverage"))
    offset, strata = start.odds(examples), examples.strata()
    values = [examples.values[index].astype(np.float64) for *_, index in strata]
    sets = {EVERY: EVERY} | {s[0]: "lang" for s in strata} | {s[1]: "stratum" for s in strata}
    uses = np.array([[name in (EVERY, *s[:2]) for name in sets] for s in strata], np.float64)
    rules, rule = np.unique(examples.rows["rule"].fill_null("").to_numpy(), return_inverse=True)
    is_constant = np.array([feature.name == "constant" for feature in features()])
    spreads = [np.where(is_constant, _CONSTANT_SPREAD, _SPREADS[kind]) for kind in sets.values()]
    scales = np.concatenate([*spreads, np.where(rules == "", 0, _RULE_SPREAD)]) * spread

    def changes(steps: Shares) -> tuple[Shares, Shares]:
        scaled = steps * scales
        return scaled[: -len(rules)].reshape(len(sets), -1), scaled[-len(rules) :]

    def loss(steps: Shares) -> tuple[float, Shares]:
        weights, effects = changes(steps)
        odds = offset + effects[rule]
        for (*_, index), block, own in zip(strata, values, uses @ weights, strict=True):
            odds[index] += block @ own
        confidence = logistic(odds).clip(1e-12, 1 - 1e-12)
        seen = confidence * coverage
        misfit = -weight @ (right * np.log(seen) + (1 - right) * np.log1p(-seen))
        slope = weight * (confidence - _truth(examples, confidence))
        by_stratum = np.array(
            [slope[s[2]] @ block for s, block in zip(strata, values, strict=True)]
        )
        gradient = np.concatenate([(uses.T @ by_stratum).ravel(), np.bincount(rule, slope)])
        return misfit + steps @ steps / 2, gradient * scales + steps

    weights, effects = changes(minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x)
    names = [feature.name for feature in features()]
    moved = {
        s: _added(start.weights.get(s, {}), names, w) for s, w in zip(sets, weights, strict=True)
    }
    return Model(
        about=start.about,
        weights=dict(sorted((start.weights | moved).items())),
        rules=_added(start.rules, rules.tolist(), effects),
    )


def _added(weights: dict[str, float], names: list[str], changes: Shares) -> dict[str, float]:
    """Rounded, and without those too small to matter, so that the file stays readable."""
    sums = {n: round(weights.get(n, 0) + float(c), 2) for n, c in zip(names, changes, strict=True)}
    return {name: weight for name, weight in (weights | sums).items() if weight}


def _linear(values: Values, truth: Shares) -> Linear:
    """Ridge regression, since a sample has about as many features as triples."""
    names = [feature.name for feature in features()]
    wide = values.astype(np.float64)
    penalty = np.diag([1e-6 if name == "constant" else 10.0 for name in names])
    weights = np.linalg.solve(wide.T @ wide + penalty, wide.T @ truth)
    return Linear(weights={n: r for n, w in zip(names, weights, strict=True) if (r := round(w, 4))})


def _isotonic(values: Values, truth: Shares) -> Isotonic:
    """The one feature, rising or falling, that leaves the least squared error."""
    fits = []
    for feature, column in zip(features(), values.T, strict=True):
        x, place, counts = np.unique(column, return_inverse=True, return_counts=True)
        for rising in (True, False):
            steps = isotonic_regression(
                np.bincount(place, truth) / counts, weights=counts, increasing=rising
            )
            corners = np.union1d(steps.blocks[:-1], steps.blocks[1:] - 1)
            error = np.square(steps.x[place] - truth).sum()
            fits.append((error, feature.name, x[corners], steps.x[corners]))
    _, name, x, y = min(fits, key=lambda found: found[:2])
    return Isotonic(feature=name, x=x.tolist(), y=y.round(4).tolist())


def _tree(values: Values, truth: Shares) -> Tree:
    require("sklearn", "learn", "The decision tree")
    leaf = max(10, len(truth) // 50)
    learner = DecisionTreeRegressor(max_depth=4, min_samples_leaf=leaf, random_state=0)
    root = _branch(learner.fit(values, truth).tree_, 0)
    return (
        root
        if isinstance(root, Tree)
        else Tree(feature="constant", threshold=0, up_to=root, above=root)
    )


def _branch(tree: Any, node: int) -> Tree | float:
    if tree.children_left[node] < 0:
        return round(float(tree.value[node, 0, 0]), 4)
    return Tree(
        feature=features()[tree.feature[node]].name,
        threshold=tree.threshold[node],
        up_to=_branch(tree, tree.children_left[node]),
        above=_branch(tree, tree.children_right[node]),
    )


_FILTERS: dict[str, Callable[[Values, Shares], Filter]] = {
    "linear": _linear,
    "isotonic": _isotonic,
    "tree": _tree,
}
