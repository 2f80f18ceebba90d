"""A spaCy model's network, run from its own weights in blocks that stay in the processor's cache.

Each product has one fixed shape, so a token's scores are the same, to the bit, wherever it falls.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from ontokb.text.arrays import Integers

Floats = NDArray[np.float32]
Layer = Model[Any, Any]

TILE = 4
"""How many neighbouring rows are encoded together."""
REACH = 2 * TILE
"""Rows this far apart, counting from a tile's edge, do not affect even each other's rounding."""
_TILES = 128
_BLOCK = 256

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


class Network:
    """`MultiHashEmbed`, then `MaxoutWindowEncoder`, then a linear layer for each head."""

    def __init__(self, tok2vec: Layer, heads: Sequence[Layer]) -> None:
        embed, encode = tok2vec.get_ref("embed"), tok2vec.get_ref("encode")
        self._tables = _layers(embed, "hashembed")
        self._projection = _parameter(_layers(embed, "static_vectors")[0], "W")
        [self._mixer] = _maxouts(embed)
        self._encoder = [(maxout.for_tiles(), maxout) for maxout in _maxouts(encode)]
        self._width = len(self._projection)
        softmaxes = [_layers(head, "softmax")[0] for head in heads]
        self._heads = [
            np.vstack([_parameter(head, "W").T, _parameter(head, "b")]) for head in softmaxes
        ]

    def embed(self, features: NDArray[np.uint64], vectors: Floats, rows: Integers) -> Floats:
        """Each word's embedding, from its features and its row in `vectors`; then the padding's."""
        width = self._width
        embedded = np.zeros((len(rows) + _BLOCK + 1, width), np.float32)
        inputs = np.zeros((_BLOCK, len(self._tables) + 1, width), np.float32)
        static = np.zeros((_BLOCK, vectors.shape[1]), np.float32)
        for first in range(0, len(rows), _BLOCK):
            block = slice(first, first + _BLOCK)
            size = len(rows[block])
            for column, table in enumerate(self._tables):
                inputs[:size, column] = table.predict(features[block, column])
            static[:size] = vectors[rows[block]] * (rows[block, None] >= 0)
            inputs[:, -1] = static @ self._projection.T
            pieces = self._mixer.weights @ inputs.reshape(_BLOCK, -1).T + self._mixer.bias[:, None]
            embedded[block] = self._mixer.finish(pieces[None])[0].T
        embedded[len(rows)] = 0
        return embedded[: len(rows) + 1]

    def labels(self, embedded: Floats, sequence: Integers) -> NDArray[np.int16]:
        """Each head's best label for each of a sequence of embeddings, in which -1 is padding."""
        step = TILE * _TILES - 2 * REACH
        padded = np.pad(sequence, (REACH, step + REACH), constant_values=-1)
        labels = np.empty((len(self._heads), len(sequence) + step), np.int16)
        for first in range(0, len(sequence), step):
            tiles = padded[first : first + TILE * _TILES].reshape(_TILES, TILE).T
            encoded = self._encode(embedded[tiles].transpose(0, 2, 1))
            for head, weights in enumerate(self._heads):
                best = np.stack([(rows.T @ weights).argmax(axis=1) for rows in encoded], axis=1)
                labels[head, first : first + step] = best.ravel()[REACH:-REACH]
        return labels[:, : len(sequence)]

    def _encode(self, embedded: Floats) -> Floats:
        """Arrays are indexed by place in the tile, feature and tile. A last feature is always 1."""
        width = self._width
        rows = np.ones((TILE + 2, width + 1, _TILES), np.float32)
        own = rows[1:-1, :width]
        own[:] = embedded
        for kernels, maxout in self._encoder:
            rows[0, :, 1:], rows[-1, :, :-1] = rows[-2, :, :-1], rows[1, :, 1:]
            products = kernels @ (_INPUT @ rows.reshape(TILE + 2, -1)).reshape(rows.shape)
            pieces = _OUTPUT @ products.reshape(TILE + 2, -1)
            own += maxout.finish(pieces.reshape(TILE, -1, _TILES))
        return rows[1:-1]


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
        return np.ascontiguousarray(np.tensordot(_KERNEL, window, (1, 1)), np.float32)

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
