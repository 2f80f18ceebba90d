"""The SVD-smoothed pattern score of Roller, Kiela and Nickel (2018)."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from ontokb.score.counting import term_codes

RANK = 50
_SPARE = 14  # directions beyond the rank, which speed convergence
_BATCH = 20_000

Matrix = NDArray[np.float32]


class Smoothed:
    """The best low-rank approximation of the PPMI matrix of `subject`, `object` and `count`.

    It also scores pairs that no sentence states, from the pairs that are like them.
    """

    def __init__(self, counts: pl.DataFrame, rank: int = RANK, rounds: int = 4) -> None:
        counts = counts.group_by("subject", "object").agg(pl.col("count").sum())
        counts = counts.sort("subject", "object")
        self._terms, subjects, objects = term_codes(counts["subject"], counts["object"])
        count = counts["count"].to_numpy().astype(np.float64)
        expected = np.bincount(subjects, count)[subjects] * np.bincount(objects, count)[objects]
        ppmi = np.log(count * count.sum() / expected).clip(0).astype(np.float32)
        # Subjects were coded first, so there are no more columns than subjects.
        self._matrix = sparse.csr_array(
            (ppmi, (objects, subjects)), shape=(len(self._terms), subjects.max() + 1)
        )
        with threadpool_limits(1):  # more threads would change the rounding
            self._basis = _leading_directions(self._matrix, rank, rounds)

    def scores(self, pairs: pl.DataFrame) -> pl.Series:
        """A score for each `subject` and `object`, absent if no pattern has found either."""
        codes = pl.DataFrame({"term": self._terms}).with_row_index()
        subjects, objects = (
            pairs.select(term=side).join(codes, "term", "left", maintain_order="left")["index"]
            for side in ("subject", "object")
        )
        known = (subjects.is_not_null() & objects.is_not_null()).to_numpy()
        columns, rows = subjects.fill_null(0).to_numpy(), objects.fill_null(0).to_numpy()
        scores = np.where(known, 0.0, np.nan)
        todo = np.flatnonzero(known & (columns < len(self._basis)))
        for start in range(0, len(todo), _BATCH):
            batch = todo[start : start + _BATCH]
            profiles = self._matrix[rows[batch]] @ self._basis
            scores[batch] = np.einsum("ij,ij->i", profiles, self._basis[columns[batch]])
        return pl.Series("svd", scores.round(6) + 0.0, nan_to_null=True)


def _leading_directions(matrix: sparse.csr_array, rank: int, rounds: int) -> Matrix:
    """The leading right singular vectors, by subspace iteration (Halko and others, 2011)."""
    gram = matrix.T @ matrix if _gram_is_sparse(matrix) else None
    width = min(rank + _SPARE, matrix.shape[1])
    basis = np.random.default_rng(0).random((matrix.shape[1], width), np.float32) - np.float32(0.5)
    for _ in range(rounds + 1):
        basis = _orthonormal(matrix.T @ (matrix @ basis) if gram is None else gram @ basis)
    image = matrix @ basis
    directions: Matrix = basis @ np.linalg.eigh(image.T @ image)[1][:, -rank:]
    return directions


def _gram_is_sparse(matrix: sparse.csr_array) -> bool:
    return bool((np.diff(matrix.indptr).astype(np.int64) ** 2).sum() < 4 * matrix.nnz)


def _orthonormal(vectors: Matrix) -> Matrix:
    """A basis of the columns' span, through their small Gram matrix: far quicker than QR."""
    wide = vectors.astype(np.float64)
    values, rotation = np.linalg.eigh(wide.T @ wide)
    kept = values > values.max(initial=0) * 1e-11
    basis: Matrix = (wide @ (rotation[:, kept] / np.sqrt(values[kept]))).astype(np.float32)
    return basis
