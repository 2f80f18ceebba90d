"""Text to tokens. A model's tokenizer sees each distinct run of non-spaces once, cleaned."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokb.text.arrays import Integers, coded, offsets, runs

_LONGEST_RUN = 256
"""In characters. Longer runs are cut, since a tokenizer's time grows as their square."""
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_CLEAN = str.maketrans("’ʼ", "''", _INVISIBLE)
_UNCLEAN = re.compile(f"[’ʼ{_INVISIBLE}]")
_LAST_SPACE = 0x3000
_LINE_END = re.compile("\r\n?|\n|\v|\f|\x85|\u2028")


class Gap(IntEnum):
    """What follows a token."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Word(NamedTuple):
    """A token's text, and its norm if the tokenizer sets one, as `not` for `n't`."""

    form: str
    norm: str | None = None


type Split = Callable[[str], Iterable[Word]]
"""Cuts a string that has no white space."""


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, end to end."""

    words: list[Word]
    word: NDArray[np.int32]
    start: Integers
    end: Integers
    gap: NDArray[np.int8]
    text: Integers
    """Which text each token is in."""

    @property
    def spaced(self) -> NDArray[np.bool_]:
        """Which tokens a space follows, within their paragraph."""
        return np.isin(self.gap, (Gap.SPACE, Gap.LINE))

    @property
    def paragraphs(self) -> Integers:
        """Where each paragraph starts, and where the last one ends."""
        return np.concatenate([[0], np.flatnonzero(self.gap == Gap.PARAGRAPH) + 1])


def clean(text: str) -> str:
    """NFC, with straight apostrophes and no invisible marks."""
    return unicodedata.normalize("NFC", text.translate(_CLEAN) if _UNCLEAN.search(text) else text)


class Tokenizer:
    def __init__(self, split: Split) -> None:
        self._split = split
        self._pieces = lru_cache(200_000)(self._cut)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        joined = "\n\n".join(texts)
        run_start, run_gap = _runs(joined)
        distinct, run = coded(joined.split())
        pieces = list(map(self._pieces, distinct))
        flat = list(chain.from_iterable(pieces))
        words, piece_word = coded(piece[0] for piece in flat)
        first, last = (np.array([piece[side] for piece in flat], np.int32) for side in (1, 2))
        sizes = np.fromiter(map(len, pieces), np.int64)
        piece = runs(offsets(sizes)[run], sizes[run])
        start = np.repeat(run_start, sizes[run])
        # A run of invisible marks has no token, and leaves its gap to the token before.
        gap = np.zeros(len(piece) + 1, np.int8)
        np.maximum.at(gap, np.cumsum(sizes[run]), run_gap)
        text_start = offsets([len(text) + 2 for text in texts])
        text = text_start.searchsorted(start, "right") - 1
        start -= text_start[text]
        return Tokens(
            words, piece_word[piece], start + first[piece], start + last[piece], gap[1:], text
        )

    def _cut(self, run: str) -> tuple[tuple[Word, int, int], ...]:
        """A run's words, and where each starts and ends in it."""
        cleaned = clean(run)
        pieces, start = [], 0
        for cut in range(0, len(cleaned), _LONGEST_RUN):
            for word in self._split(cleaned[cut : cut + _LONGEST_RUN]):
                pieces.append((word, start, start := start + len(word.form)))
        if cleaned == run:
            return tuple(pieces)
        starts, ends = _origins(run)
        return tuple((word, starts[first], ends[last - 1]) for word, first, last in pieces)


def _runs(text: str) -> tuple[Integers, NDArray[np.int8]]:
    """Where each of `text.split()` starts, and the gap after it."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    spaces = np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])
    space = spaces.take(points, mode="clip")
    start = np.flatnonzero(space[:-1] & ~space[1:])
    gap = np.ones(len(start) + 1, np.int8)
    places = np.fromiter((found.start() for found in _LINE_END.finditer(text)), np.int64)
    lines = np.bincount(start.searchsorted(places), minlength=len(gap))
    lines[start.searchsorted(np.flatnonzero(points == 0x2029) - 1)] = lines[-1] = 2
    gap += np.minimum(lines, 2).astype(np.int8)
    return start, gap[1:]


def _origins(run: str) -> tuple[list[int], list[int]]:
    """For each character of `clean(run)`, where its source starts and ends in `run`."""
    starts: list[int] = []
    ends: list[int] = []
    # NFC joins a character only to those before it: marks, and the vowels and finals of Hangul.
    cuts = [
        place
        for place, char in enumerate(run)
        if not place
        or not (
            char in _INVISIBLE
            or unicodedata.category(char)[0] == "M"
            or 0x1160 <= ord(char) < 0x1200
        )
    ]
    for first, last in zip(cuts, [*cuts[1:], len(run)], strict=True):
        size = len(clean(run[first:last]))
        starts += [first] * size
        ends += [last] * size
    return starts, ends
