"""The SVD-smoothed pattern score of Roller, Kiela and Nickel (2018)."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from ontokb.score.counting import term_codes
from ontokb.text.arrays import Integers

RANK = 50
_SPARE = 14  # directions beyond the rank, which speed convergence
_EXACT = 500  # subjects, up to which the decomposition is exact
_TIE = 1e-5  # the relative gap under which two squared singular values count as equal
_BATCH = 20_000

type Matrix = NDArray[np.float32]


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
            squares, directions = _leading_directions(self._matrix, rank + _SPARE, rounds)
        # Rounding alone orders directions of equal strength, so all take the last one's place.
        places = np.searchsorted(-squares, -squares * (1 - _TIE), "right") - 1
        kept = (squares > 0) & (places < rank)
        self._basis = np.ascontiguousarray(directions[:, kept])
        self._taper = (1 - places[kept] / rank).astype(np.float32)

    def plain(self, pairs: pl.DataFrame) -> pl.Series:
        """Each pair's approximated cell, absent if no pattern has found one of its terms."""
        return self._scored(pairs, lambda subjects, objects: self._cells(subjects, objects, 1))

    def directed(self, pairs: pl.DataFrame) -> pl.Series:
        """`T(s, o) - T(o, s) + PPMI(s, o) / 10`, which ranks a directed relation's pairs better.

        `T` is the approximation with its directions' weights falling evenly from 1 towards 0, since
        the later ones are noisier. Its opposite cell takes away what mere relatedness adds to both.
        """

        def score(subjects: Integers, objects: Integers) -> Matrix:
            stated = np.zeros(len(subjects), np.float32)
            if (seen := subjects < len(self._basis)).any():
                stated[seen] = self._matrix[objects[seen], subjects[seen]]
            forth, back = (
                self._cells(subjects, objects, self._taper),
                self._cells(objects, subjects, self._taper),
            )
            return forth - back + stated / 10

        return self._scored(pairs, score)

    def _scored(
        self, pairs: pl.DataFrame, score: Callable[[Integers, Integers], Matrix]
    ) -> pl.Series:
        codes = pl.DataFrame({"term": self._terms}).with_row_index()
        subjects, objects = (
            pairs.select(term=side)
            .join(codes, "term", "left", maintain_order="left")["index"]
            .cast(pl.Int64)
            .fill_null(-1)
            .to_numpy()
            for side in ("subject", "object")
        )
        scores = np.full(pairs.height, np.nan)
        known = np.flatnonzero((subjects >= 0) & (objects >= 0))
        for start in range(0, len(known), _BATCH):
            batch = known[start : start + _BATCH]
            scores[batch] = score(subjects[batch], objects[batch])
        return pl.Series("svd", scores.round(8) + 0.0, nan_to_null=True)

    def _cells(self, subjects: Integers, objects: Integers, weights: Matrix | int) -> Matrix:
        cells = np.zeros(len(subjects), np.float32)
        seen = subjects < len(self._basis)
        profiles = self._matrix[objects[seen]] @ self._basis * weights
        cells[seen] = np.einsum("ij,ij->i", profiles, self._basis[subjects[seen]])
        return cells


def _leading_directions(matrix: sparse.csr_array, width: int, rounds: int) -> tuple[Matrix, Matrix]:
    """The largest singular values, squared, and their right vectors.

    A large matrix gives `width` of them, by subspace iteration (Halko and others, 2011).
    """
    size = matrix.shape[1]
    times_gram = _gram_product(matrix)
    if size <= _EXACT:
        basis = np.eye(size, dtype=np.float32)
    else:
        basis = np.random.default_rng(0).random((size, width), np.float32) - np.float32(0.5)
        for _ in range(rounds + 1):
            basis = _orthonormal(times_gram(basis))
    squares, rotation = np.linalg.eigh(basis.T @ times_gram(basis))
    return squares[::-1], basis @ np.ascontiguousarray(rotation[:, ::-1])


def _gram_product(matrix: sparse.csr_array) -> Callable[[Matrix], Matrix]:
    """Multiplies by `matrix.T @ matrix`.

    Most terms have one or two pairs, and their rows' part of that product is small enough to form.
    """
    is_short = np.diff(matrix.indptr) <= 4
    short, long = matrix[is_short], matrix[~is_short]
    gram = short.T @ short

    def product(vectors: Matrix) -> Matrix:
        result: Matrix = gram @ vectors
        result += long.T @ (long @ vectors)
        return result

    return product


def _orthonormal(vectors: Matrix) -> Matrix:
    """A basis of the columns' span, through their small Gram matrix: far quicker than QR."""
    blocks = np.array_split(vectors, len(vectors) // _BATCH + 1)
    wide = (block.astype(np.float64) for block in blocks)
    values, rotation = np.linalg.eigh(np.sum([block.T @ block for block in wide], axis=0))
    kept = values > values.max(initial=0) * 1e-11
    basis: Matrix = vectors @ (rotation[:, kept] / np.sqrt(values[kept])).astype(np.float32)
    return basis
