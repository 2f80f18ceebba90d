"""A spaCy model's network, run from its own weights, in blocks that stay in the CPU's cache."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from ontokb.text.arrays import Integers

Floats = NDArray[np.floating[Any]]
Layer = Model[Any, Any]

REACH = 4
"""How many tokens on each side affect a label: one for each layer."""
_TILE = 4
"""How many neighbouring tokens are encoded together."""
_STEP = 254 * _TILE
_BLOCK = 512
_CLOSE = 0.005
"""Well above the rounding error of a score in single precision."""

# Winograd's F(4, 3), as in Lavin and Gray (2016): four windows of three rows in 6 products, not 12.
_INPUT = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_KERNEL = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_OUTPUT = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)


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
        self._tables = _layers(embed, "hashembed")
        self._projection = _parameter(_layers(embed, "static_vectors")[0], "W")
        [self._mixer] = _maxouts(embed)
        self._encoder = _maxouts(encode)
        kernels = np.stack([maxout.for_tiles() for maxout in self._encoder])
        self._kernels = {kernels.dtype: kernels, np.dtype(np.float32): kernels.astype(np.float32)}
        self._width = len(self._projection)
        softmaxes = [_layers(head, "softmax")[0] for head in heads]
        self._heads = [
            np.vstack([_parameter(head, "W").T, _parameter(head, "b")]) for head in softmaxes
        ]

    def labels(self, words: Words, sequence: Integers) -> NDArray[np.int16]:
        """Each head's best label for each of a sequence of words, in which -1 is padding."""
        labels, margins = self._label(self._embed(words, np.float32), sequence)
        # Rounding varies with a token's place in its block. So that no label does, close calls
        # are made again in double precision.
        close = np.flatnonzero((margins < _CLOSE) & (sequence >= 0))
        span = 2 * REACH + 1
        windows = np.pad(sequence, REACH, constant_values=-1)[
            close[:, None] + np.arange(span)
        ].ravel()
        again = self._embed(Words(words.features[windows], words.rows[windows]), np.float64)
        places = np.where(windows < 0, -1, np.arange(len(windows)))
        labels[:, close] = self._label(again, places)[0][:, REACH::span]
        return labels

    def _embed(self, words: Words, precision: type[np.floating[Any]]) -> Floats:
        """A row for each word, and a last one of zeros for the padding."""
        embedded = np.zeros((len(words.rows) + 1, self._width), precision)
        for first in range(0, len(words.rows), _BLOCK):
            features, rows = (column[first : first + _BLOCK] for column in words)
            parts = [table.predict(features[:, n]) for n, table in enumerate(self._tables)]
            static = self._vectors[rows] * (rows[:, None] >= 0).astype(precision)
            pieces = self._mixer.weights @ np.hstack([*parts, static @ self._projection.T]).T
            pieces += self._mixer.bias[:, None]
            embedded[first : first + len(rows)] = self._mixer.finish(pieces[None])[0].T
        return embedded

    def _label(self, embedded: Floats, sequence: Integers) -> tuple[NDArray[np.int16], Floats]:
        """The labels, and for each token the least lead that one of them has over the next."""
        padded = np.pad(sequence, (REACH, REACH + -len(sequence) % _TILE), constant_values=-1)
        labels = np.zeros((len(self._heads), len(padded)), np.int16)
        margins = np.zeros(labels.shape, np.float32)
        for first in range(0, len(sequence), _STEP):
            tiles = padded[first : first + _STEP + 2 * REACH].reshape(-1, _TILE).T
            encoded = self._encode(embedded[tiles].transpose(0, 2, 1))
            each = np.arange(encoded.shape[2])
            for head, weights in enumerate(self._heads):
                for place, rows in enumerate(encoded):
                    tokens = slice(first + place, first + _TILE * len(each), _TILE)
                    scores = rows.T @ weights
                    labels[head, tokens] = best = scores.argmax(axis=1)
                    top, scores[each, best] = scores[each, best], -np.inf
                    margins[head, tokens] = top - scores[each, scores.argmax(axis=1)]
        return labels[:, : len(sequence)], margins[:, : len(sequence)].min(axis=0)

    def _encode(self, embedded: Floats) -> Floats:
        """Arrays are indexed by place in the tile, feature and tile. A last feature is always 1.

        The first and last tiles are only context, and are left out of the result.
        """
        _, width, tiles = embedded.shape
        rows = np.ones((_TILE + 2, width + 1, tiles), embedded.dtype)
        own = rows[1:-1, :width]
        own[:] = embedded
        for kernels, maxout in zip(self._kernels[rows.dtype], self._encoder, strict=True):
            rows[0, :, 1:], rows[-1, :, :-1] = rows[-2, :, :-1], rows[1, :, 1:]
            products = kernels @ (_INPUT @ rows.reshape(_TILE + 2, -1)).reshape(rows.shape)
            pieces = _OUTPUT @ products.reshape(_TILE + 2, -1)
            own += maxout.finish(pieces.reshape(_TILE, -1, tiles))
        return rows[1:-1, :, 1:-1]


class _Maxout:
    """A maxout layer and the normalisation after it."""

    def __init__(self, maxout: Layer, norm: Layer) -> None:
        weights = _parameter(maxout, "W").transpose(1, 0, 2)
        self.weights = weights.reshape(-1, weights.shape[2])
        self.bias = _parameter(maxout, "b").T.ravel()
        self._gain, self._shift = (_parameter(norm, name)[:, None] for name in "Gb")

    def for_tiles(self) -> Floats:
        """Winograd's six matrices. The bias weighs the middle row's constant feature."""
        window = np.pad(self.weights.reshape(len(self.bias), 3, -1), [(0, 0), (0, 0), (0, 1)])
        window[:, 1, -1] = self.bias
        return np.ascontiguousarray(np.tensordot(_KERNEL, window, (1, 1)))

    def finish(self, pieces: Floats) -> Floats:
        """From the linear part, with features on the middle axis."""
        width = len(self._gain)
        values: Floats = np.maximum(pieces[:, :width], pieces[:, width : 2 * width])
        np.maximum(values, pieces[:, 2 * width :], out=values)
        values -= values.sum(axis=1, keepdims=True) / width
        values *= 1 / np.sqrt(np.einsum("pft,pft->pt", values, values)[:, None] / width + 1e-8)
        values *= self._gain
        values += self._shift
        return values


def _layers(model: Layer, name: str) -> list[Layer]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _maxouts(model: Layer) -> list[_Maxout]:
    return list(map(_Maxout, _layers(model, "maxout"), _layers(model, "layernorm")))


def _parameter(layer: Layer, name: str) -> Floats:
    return np.asarray(layer.get_param(name), np.float32)
