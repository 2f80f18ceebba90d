"""Logistic regression that backs off from whole patterns to their parts, and to the terms."""

from collections import Counter
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from threadpoolctl import threadpool_limits

from ontokb.learn.links import mirrored
from ontokb.learn.surface import Surface
from ontokb.learn.text import PAIR, Text

NO_RELATION = ""
"""The label of pairs drawn at random, which lets the model abstain."""

type Matrix = NDArray[np.float64]
_PENALTY = 0.1
_VECTOR_WEIGHT = 0.7
_MOST_WEIGHTS = 200_000
_BACKGROUND = 1000
_BACKGROUND_WEIGHT = 0.25
"""How much the random pairs count together, beside one label's examples."""


def parts(pattern: str) -> list[str]:
    """The pattern, its length, its words and its pairs of words, all with its direction."""
    words = pattern.split(" ")
    pieces = [f"#{min(len(words), 8)}", *words[1:-1], *map(" ".join, pairwise(words))]
    return [pattern, *dict.fromkeys(f"{words[0]}:{piece}" for piece in pieces)]


class Linear:
    def __init__(
        self, forms: Surface, text: Text, examples: pl.DataFrame, vectors: bool = True
    ) -> None:
        self._text, self._vectors = text, vectors
        chance = forms.sample(_BACKGROUND).join(examples, PAIR, how="anti", maintain_order="left")
        chance = pl.concat([chance, mirrored(chance)]).with_columns(label=pl.lit(NO_RELATION))
        links = pl.concat([examples, chance])
        self._labels = sorted(set(links["label"]))
        stated = links.unique([*PAIR, "pattern"], maintain_order=True)["pattern"]
        counts = Counter(part for pattern in stated for part in parts(pattern))
        commonest = counts.most_common(_MOST_WEIGHTS // len(self._labels))
        self._columns = {part: column for column, (part, _) in enumerate(commonest)}
        pairs, shares, _, patterns = self._tabulated(links, [*PAIR, "label"])
        labels = np.searchsorted(self._labels, pairs["label"].to_list())
        is_chance = (pairs["label"] == NO_RELATION).to_numpy()
        # Every label counts alike, however many seeds it has.
        weights = (~is_chance).sum() / examples["label"].n_unique() / np.bincount(labels)[labels]
        weights[is_chance] *= _BACKGROUND_WEIGHT
        self._weights = _fitted(shares @ patterns, self._dense(pairs), labels, weights)

    def votes(self, links: pl.DataFrame) -> pl.DataFrame:
        pairs, shares, names, patterns = self._tabulated(links, list(PAIR))
        of_patterns = patterns @ self._weights[: len(self._columns)]
        of_terms = self._dense(pairs) @ self._weights[len(self._columns) :]
        chances = special.softmax(shares @ of_patterns + of_terms, axis=1)
        best, cells = chances.argmax(axis=1), shares.tocoo()
        support = pl.DataFrame(
            {
                "row": cells.row,
                "patterns": names.gather(cells.col),
                "support": cells.data * of_patterns[cells.col, best[cells.row]],
            }
        )
        # The terms alone are no evidence: some pattern must speak for the label.
        support = support.filter(pl.col("support") > 0).sort("support", descending=True)
        votes = pairs.with_columns(
            label=pl.Series(self._labels).gather(best),
            score=chances.max(axis=1),
            row=np.arange(len(best), dtype=cells.row.dtype),
        )
        return votes.join(support.group_by("row").agg("patterns"), "row").drop("row")

    def _tabulated(
        self, links: pl.DataFrame, key: list[str]
    ) -> tuple[pl.DataFrame, sparse.csr_array, pl.Series, sparse.csr_array]:
        """The pairs, their shares in each pattern, the patterns, and each pattern's parts."""
        cells = links.group_by(*key, "pattern").len().sort(*key, "pattern")
        weight = pl.col("len").log1p()
        share = cells.select(weight / (weight**2).sum().over(key).sqrt()).to_series()
        pairs = cells.select(key).unique(maintain_order=True)
        names = cells["pattern"].unique().sort()
        places = cells.select(
            pl.struct(key).rle_id().alias("row"), pl.col("pattern").rank("dense") - 1
        )
        shares = sparse.csr_array((share, places.to_numpy().T), (len(pairs), len(names)))
        values, rows, columns = [], [], []
        for row, pattern in enumerate(names):
            own = parts(pattern)
            known = [self._columns[part] for part in own if part in self._columns]
            values += [len(own) ** -0.5] * len(known)
            rows += [row] * len(known)
            columns += known
        patterns = sparse.csr_array((values, (rows, columns)), (len(names), len(self._columns)))
        return pairs, shares, names, patterns

    def _dense(self, pairs: pl.DataFrame) -> Matrix:
        """A constant, and the terms' word vectors with their likeness."""
        columns: list[NDArray[np.floating]] = [np.ones((len(pairs), 1))]
        if self._vectors:
            subject, object_ = (self._text.vectors(pairs[side]) for side in PAIR)
            likeness = (subject * object_).sum(axis=1, keepdims=True)
            columns += [_VECTOR_WEIGHT * each for each in (subject, object_, 2 * likeness)]
        return np.hstack(columns)


def _fitted(
    sparse_part: sparse.csr_array, dense_part: Matrix, labels: NDArray[np.intp], weights: Matrix
) -> Matrix:
    """The weights, a row for each feature, that minimise the cross-entropy with an L2 penalty."""
    cut = sparse_part.shape[1]
    truth = np.eye(labels.max() + 1)[labels]
    shape = (cut + dense_part.shape[1], truth.shape[1])

    def loss(flat: Matrix) -> tuple[float, Matrix]:
        model = flat.reshape(shape)
        logs = special.log_softmax(sparse_part @ model[:cut] + dense_part @ model[cut:], axis=1)
        errors = (np.exp(logs) - truth) * weights[:, None]
        slope = np.vstack([sparse_part.T @ errors, dense_part.T @ errors]) + _PENALTY * model
        return _PENALTY / 2 * flat @ flat - weights @ (logs * truth).sum(axis=1), slope.ravel()

    options = {"maxiter": 100, "ftol": 1e-5, "maxcor": 5}
    # The products are small, so threads would spend their time waiting for each other.
    with threadpool_limits(1):
        found = optimize.minimize(
            loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options
        )
    model: Matrix = found.x.reshape(shape)
    return model
