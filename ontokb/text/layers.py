"""What the network does between its matrix products, each in one pass over memory.

The encoder uses Winograd's F(4, 3), as in Lavin and Gray (2016): for a tile of four tokens, four
windows of three take 6 products and not 12. Arrays are indexed by place, feature and tile, so that
the innermost loop runs along memory. Constants take the arrays' own precision.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontokb.core.loops import Loop

type Floats = NDArray[np.floating[Any]]

TILE = 4
KERNEL = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
"""Turns a window's three matrices into the six that multiply what `spread` gives."""


@Loop
def spread(rows: Floats, inputs: Floats) -> None:
    """The six inputs of each tile, from its tokens and their two neighbours."""
    two, four, five = rows.dtype.type(2), rows.dtype.type(4), rows.dtype.type(5)
    for feature in range(rows.shape[1]):
        a, b, c, d = rows[0, feature], rows[1, feature], rows[2, feature], rows[3, feature]
        for t in range(len(a)):
            inputs[1, feature, t] = c[t] + d[t] - four * (a[t] + b[t])
            inputs[2, feature, t] = d[t] - c[t] + four * (a[t] - b[t])
        for t in range(len(a)):
            inputs[3, feature, t] = d[t] - b[t] + two * (c[t] - a[t])
            inputs[4, feature, t] = d[t] - b[t] - two * (c[t] - a[t])
        for t in range(len(a) - 1):
            inputs[0, feature, t + 1] = four * d[t] - five * b[t + 1] + d[t + 1]
        for t in range(len(a) - 1):
            inputs[5, feature, t] = four * a[t] - five * c[t] + a[t + 1]


@Loop
def gather(products: Floats, pieces: Floats) -> None:
    """From the six products, the greatest of each token's three pieces for each feature."""
    two, four, eight = pieces.dtype.type(2), pieces.dtype.type(4), pieces.dtype.type(8)
    width = pieces.shape[1]
    for feature in range(width):
        pieces[:, feature] = -np.inf
        for row in range(feature, products.shape[1], width):
            p, q, r = products[0, row], products[1, row], products[2, row]
            s, u, v = products[3, row], products[4, row], products[5, row]
            a, b, c, d = (
                pieces[0, feature],
                pieces[1, feature],
                pieces[2, feature],
                pieces[3, feature],
            )
            for t in range(len(a)):
                near, far = q[t] + r[t], s[t] + u[t]
                a[t], c[t] = max(a[t], p[t] + near + far), max(c[t], near + four * far)
            for t in range(len(a)):
                near, far = q[t] - r[t], s[t] - u[t]
                b[t], d[t] = max(b[t], near + two * far), max(d[t], near + eight * far + v[t])


@Loop
def add_normalised(values: Floats, gain: Floats, shift: Floats, rows: Floats) -> None:
    """Layer normalisation over the features, added to `rows`."""
    places, width, tiles = values.shape
    share = values.dtype.type(1 / width)
    for place in range(places):
        mean, scale = np.zeros(tiles, values.dtype), np.zeros(tiles, values.dtype)
        for feature in range(width):
            for t in range(tiles):
                mean[t] += values[place, feature, t] * share
        for feature in range(width):
            for t in range(tiles):
                centred = values[place, feature, t] - mean[t]
                scale[t] += centred * centred
        for t in range(tiles):
            scale[t] = 1 / np.sqrt(scale[t] * share + 1e-8)
        for feature in range(width):
            times, plus = gain[feature], shift[feature]
            for t in range(tiles):
                rows[place, feature, t] += (values[place, feature, t] - mean[t]) * scale[
                    t
                ] * times + plus


@Loop
def choose(scores: Floats, best: NDArray[np.int32], lead: Floats) -> None:
    """For each column, the row of the highest score, and its lead over the next."""
    top = scores[0].copy()
    best[:], lead[:] = 0, -np.inf
    for label in range(1, len(scores)):
        row = scores[label]
        for t in range(len(top)):
            lead[t] = max(lead[t], min(top[t], row[t]))
            best[t] = np.int32(label) if row[t] > top[t] else best[t]
            top[t] = max(top[t], row[t])
    for t in range(len(top)):
        lead[t] = top[t] - lead[t]
