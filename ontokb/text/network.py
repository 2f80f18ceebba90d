"""A spaCy model's network, run from its own weights, in blocks that stay in the CPU's cache."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from ontokb.text import layers
from ontokb.text.arrays import Integers
from ontokb.text.layers import TILE, Floats

type Layer = Model[Any, Any]

REACH = 4
"""How many tokens on each side affect a label: one for each layer."""
_STEP = 126 * TILE
_BLOCK = 512
_CLOSE = 0.005
"""Well above the rounding error of a score in single precision."""

_FEW = 100
"""Tokens, or words: so few that the loops need no compiling."""


class Words(NamedTuple):
    """What the network knows of some words."""

    features: NDArray[np.uint64]
    """A column for each hashed attribute."""
    rows: Integers
    """Each one's row among the static vectors, or -1."""


class Network:
    """`MultiHashEmbed`, then `MaxoutWindowEncoder`, then a linear layer for each head."""

    def __init__(self, tok2vec: Layer, heads: Sequence[Layer], vectors: Floats) -> None:
        self._vectors = vectors
        embed, encode = tok2vec.get_ref("embed"), tok2vec.get_ref("encode")
        self._tables = _named(embed, "hashembed")
        self._projection = _parameter(_named(embed, "static_vectors")[0], "W")
        [self._mixer] = _maxouts(embed)
        self._encoder = _maxouts(encode)
        kernels = np.stack([maxout.for_tiles() for maxout in self._encoder])
        self._kernels = {kernels.dtype: kernels, np.dtype(np.float32): kernels.astype(np.float32)}
        self._width = len(self._projection)
        softmaxes = [_named(head, "softmax")[0] for head in heads]
        self._heads = [
            np.column_stack([_parameter(head, "W"), _parameter(head, "b")]) for head in softmaxes
        ]

    def labels(self, words: Words, embedded: Floats, sequence: Integers) -> NDArray[np.int16]:
        """Each head's best label for each of a sequence of words, in which -1 is padding."""
        labels, margins = self._label(embedded, sequence)
        # Rounding varies with a token's place in its block. So that no label does, close calls
        # are made again in double precision.
        close = np.flatnonzero((margins < _CLOSE) & (sequence >= 0))
        span = 2 * REACH + 1
        windows = np.pad(sequence, REACH, constant_values=-1)[
            close[:, None] + np.arange(span)
        ].ravel()
        again = self.embed(Words(words.features[windows], words.rows[windows]), np.float64)
        places = np.where(windows < 0, -1, np.arange(len(windows)))
        labels[:, close] = self._label(again, places)[0][:, REACH::span]
        return labels

    def embed(self, words: Words, precision: type[np.floating[Any]] = np.float32) -> Floats:
        """A row for each word."""
        embedded = np.empty((len(words.rows), self._width), precision)
        for first in range(0, len(words.rows), _BLOCK):
            features, rows = (column[first : first + _BLOCK] for column in words)
            parts = [table.predict(features[:, n]) for n, table in enumerate(self._tables)]
            static = self._vectors[rows] * (rows[:, None] >= 0).astype(precision)
            pieces = self._mixer.weights @ np.hstack([*parts, static @ self._projection.T]).T
            pieces += self._mixer.bias[:, None]
            values = pieces.reshape(1, -1, self._width, len(rows)).max(axis=1)
            normalised = np.zeros_like(values)
            self._mixer.add_normalised(values, normalised, large=len(words.rows) > _FEW)
            embedded[first : first + len(rows)] = normalised[0].T
        return embedded

    def _label(self, embedded: Floats, sequence: Integers) -> tuple[NDArray[np.int16], Floats]:
        """The labels, and for each token the least lead that one of them has over the next."""
        padded = np.pad(sequence, (REACH, REACH + -len(sequence) % TILE), constant_values=-1)
        labels = np.zeros((len(self._heads), len(padded) // TILE, TILE), np.int16)
        margins = np.zeros(labels.shape, np.float32)
        large = len(sequence) > _FEW
        for first in range(0, len(sequence), _STEP):
            tiles = padded[first : first + _STEP + 2 * REACH].reshape(-1, TILE).T
            encoded = self._encode(embedded, tiles, large)
            # The first and last tiles are only context.
            kept = slice(first // TILE, first // TILE + tiles.shape[1] - 2)
            best, lead = np.empty(tiles.shape, np.int32), np.empty(tiles.shape, embedded.dtype)
            for head, weights in enumerate(self._heads):
                for place, rows in enumerate(encoded):
                    layers.choose.for_input(large=large)(weights @ rows, best[place], lead[place])
                labels[head, kept], margins[head, kept] = best.T[1:-1], lead.T[1:-1]
        count = len(sequence)
        return labels.reshape(len(labels), -1)[:, :count], margins.min(axis=0).ravel()[:count]

    def _encode(self, embedded: Floats, tiles: Integers, large: bool) -> Floats:
        """Indexed by place in the tile, feature and tile. A last feature is always 1."""
        rows = np.ones((TILE, self._width + 1, tiles.shape[1]), embedded.dtype)
        rows[:, :-1] = (embedded[tiles] * (tiles >= 0)[..., None]).transpose(0, 2, 1)
        inputs = np.zeros((TILE + 2, *rows.shape[1:]), rows.dtype)
        values = np.empty((TILE, self._width, tiles.shape[1]), rows.dtype)
        for kernels, maxout in zip(self._kernels[rows.dtype], self._encoder, strict=True):
            layers.spread.for_input(large=large)(rows, inputs)
            layers.gather.for_input(large=large)(kernels @ inputs, values)
            maxout.add_normalised(values, rows, large=large)
        return rows


class _Maxout:
    """A maxout layer and the normalisation after it."""

    def __init__(self, maxout: Layer, norm: Layer) -> None:
        weights = _parameter(maxout, "W").transpose(1, 0, 2)
        self.weights = weights.reshape(-1, weights.shape[2])
        self.bias = _parameter(maxout, "b").T.ravel()
        self._gain, self._shift = (_parameter(norm, name) for name in "Gb")

    def for_tiles(self) -> Floats:
        """Winograd's six matrices. The bias weighs the middle row's constant feature."""
        window = np.pad(self.weights.reshape(len(self.bias), 3, -1), [(0, 0), (0, 0), (0, 1)])
        window[:, 1, -1] = self.bias
        return np.ascontiguousarray(np.tensordot(layers.KERNEL, window, (1, 1)))

    def add_normalised(self, values: Floats, rows: Floats, *, large: bool) -> None:
        layers.add_normalised.for_input(large=large)(values, self._gain, self._shift, rows)


def _named(model: Layer, name: str) -> list[Layer]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _maxouts(model: Layer) -> list[_Maxout]:
    return list(map(_Maxout, _named(model, "maxout"), _named(model, "layernorm"), strict=True))


def _parameter(layer: Layer, name: str) -> Floats:
    return np.asarray(layer.get_param(name), np.float32)
