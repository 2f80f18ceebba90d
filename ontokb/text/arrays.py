"""Coding values as integers, and gathering runs of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.signedinteger[Any]]


def coded[Value: Hashable](values: Iterable[Value]) -> tuple[list[Value], NDArray[np.int32]]:
    """The distinct values in order of appearance, and each value's place among them."""
    places: dict[Value, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values), np.int32)
    return list(places), codes


def offsets(lengths: Integers | list[int]) -> Integers:
    """Where runs of these lengths start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def runs(starts: Integers, lengths: Integers) -> Integers:
    """`range(start, start + length)` for each pair, end to end."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])
