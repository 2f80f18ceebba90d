"""A shard written in a grammar's symbols, with a symbol for each end of each sentence."""

import re
from bisect import bisect_left
from functools import reduce
from operator import and_, or_

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet, Mask, flag_bits
from ontokb.extract.machine import Table
from ontokb.extract.matcher import Sentences
from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.shard import WORDS, Shard

_JOINERS = ["-", "‐", "‑", "–", "/", "'", "&", "."]
_ENDS = (("^", "LEAD"), ("^", "SECOND"), ("^",), ("$",))


def subject_of(title: str) -> str:
    """A title without the bracket that tells it from its namesakes."""
    return re.sub(r"\s+\([^()]*\)$", "", title.strip())


def _places(shard: Shard) -> NDArray[np.intp]:
    """How many of its document's sentences precede each, less headings, which end in a word."""
    is_word = shard.words["form"].str.contains(r"^\w+$").to_numpy()
    is_prose = ~is_word[shard.word[shard.bounds[1:] - 1]]
    before: NDArray[np.intp] = np.cumsum(is_prose) - is_prose
    return before - before[np.searchsorted(shard.doc, shard.doc)]


class Encoded:
    """What matching and citing need of a shard, in forms that Python indexes quickly."""

    def __init__(self, shard: Shard, alphabet: Alphabet) -> None:
        self.shard, self._alphabet = shard, alphabet
        self.word, self.start, self.end = shard.word.data, shard.start.data, shard.end.data
        self.bounds, self.doc = shard.bounds.data, shard.doc.data
        self.forms, self.lemmas, self.pos, self.morphs = (shard.words[c].to_list() for c in WORDS)
        self.ids, self.titles, self.texts = (
            shard.documents[column].to_list() for column in ("id", "title", "text")
        )
        self._place = _places(shard)
        self.in_title = self._title_tokens()
        tokens, ends = self._encode()
        self._tokens, self._symbol, self._ends = tokens, tokens.data, ends
        self.sentences = self._between_ends(tokens, shard.bounds, ends[np.minimum(self._place, 2)])
        rows = alphabet.table.view(np.uint64)[self.sentences.symbols]
        self._present = np.bitwise_or.reduceat(rows, self.sentences.openings[:-1]).view(np.uint8)
        self._cued: dict[p.Pattern, int] = {}

    def sentence_span(self, sentence: int) -> tuple[int, int]:
        return self.start[self.bounds[sentence]], self.end[self.bounds[sentence + 1] - 1]

    def passes(self, token: int, test: p.Test) -> bool:
        return self._alphabet.passes(self._symbol[token], test)

    def as_sentences(self, spans: list[tuple[int, int]]) -> Sentences:
        """Some runs of tokens, each with ends of its own."""
        first, last = np.array(spans, np.int64).reshape(-1, 2).T
        tokens = self._tokens[runs(first, last - first)]
        return self._between_ends(tokens, offsets(last - first), self._ends[2:3])

    def _between_ends(self, tokens: Table, bounds: Integers, opening: Table) -> Sentences:
        openings = (bounds + 2 * np.arange(len(bounds))).astype(np.int32)
        symbols = np.full(openings[-1], self._ends[-1], np.int32)
        symbols[runs(openings[:-1] + 1, np.diff(bounds))] = tokens
        symbols[openings[:-1]] = opening
        return Sentences(symbols, openings)

    def cued(self, pattern: p.Pattern) -> Table:
        """The sentences that hold every kind of word that the pattern needs."""
        bits = self._cues(pattern) & (1 << len(self.doc)) - 1
        packed = np.frombuffer(bits.to_bytes(len(self.doc) // 8 + 1, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little")).astype(np.int32)

    def rows(self, tests: list[p.Test]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The sentence and first token of each row of tokens that pass the tests in turn."""
        symbols, openings = self.sentences
        starts = np.arange(max(len(symbols) - len(tests) + 1, 0))
        for offset, test in enumerate(tests):
            passes: Mask = self._alphabet.bits(test, self._alphabet.table)
            starts = starts[passes[symbols[starts + offset]]]
        sentences = np.searchsorted(openings, starts, "right") - 1
        inside = starts + len(tests) <= openings[sentences + 1]
        return sentences[inside], (starts - 2 * sentences - 1)[inside]

    def _cues(self, pattern: p.Pattern) -> int:
        """The same as bits, of which -1 has all."""
        if pattern not in self._cued:
            if not isinstance(pattern, p.Compound):
                present = self._alphabet.bits(pattern, self._present)
                bits = int.from_bytes(np.packbits(present, bitorder="little").tobytes(), "little")
            elif isinstance(pattern, p.Ahead | p.Repeat) and pattern.optional:
                needed = isinstance(pattern, p.Ahead) and pattern.wanted
                bits = self._cues(pattern.items[0]) if needed else -1
            else:
                join = or_ if isinstance(pattern, p.Choice) else and_
                bits = reduce(join, map(self._cues, pattern.items))
            self._cued[pattern] = bits
        return self._cued[pattern]

    def _title_tokens(self) -> set[int]:
        """The tokens that spell a document's title in its first sentence."""
        tokens: set[int] = set()
        for sentence in np.flatnonzero(self._place == 0).tolist():
            title = subject_of(self.titles[self.doc[sentence]] or "").lower()
            start, end = self.sentence_span(sentence)
            found = self.texts[self.doc[sentence]][start:end].lower().find(title)
            if title and found >= 0:
                among = self.bounds[sentence], self.bounds[sentence + 1]
                first = bisect_left(self.start, start + found, *among)
                last = bisect_left(self.end, start + found + len(title), *among)
                if first <= last < among[1] and self.end[last] - self.start[first] == len(title):
                    tokens.update(range(first, last + 1))
        return tokens

    def _encode(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The symbols of the tokens, and of the kinds of end."""
        shard = self.shard
        placed = np.zeros(len(shard.word), np.int64)
        placed[list(self.in_title)] = flag_bits("TITLE")
        glued = shard.start[1:] == shard.end[:-1]
        joiner = shard.words["form"].is_in(_JOINERS).to_numpy()[shard.word]
        placed[1:-1][joiner[1:-1] & glued[1:] & glued[:-1]] |= flag_bits("JOINER")
        # A token with a flag of its own is encoded as one more word.
        special = np.flatnonzero(placed)
        rows = np.concatenate([np.arange(len(shard.words)), shard.word[special]])
        words = pl.concat([shard.words[rows], pl.DataFrame([("",) * 4] * 4, WORDS, orient="row")])
        ends = [flag_bits(*names) for names in _ENDS]
        flags = np.concatenate([np.zeros(len(shard.words), int), placed[special], ends])
        flags[: len(rows)] |= flag_bits("TOKEN")
        symbols = self._alphabet.encode(words.with_columns(flags=flags))
        tokens = symbols[shard.word]
        tokens[special] = symbols[len(shard.words) : len(rows)]
        return tokens, symbols[len(rows) :]
