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
from ontokb.text.lexicon import Lexicon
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
    """What matching and citing need of a shard, as lists, which Python indexes fastest."""

    def __init__(self, shard: Shard, alphabet: Alphabet, lexicon: Lexicon) -> None:
        self.shard, self._alphabet = shard, alphabet
        self.word: list[int] = shard.word.tolist()
        self.start: list[int] = shard.start.tolist()
        self.end: list[int] = shard.end.tolist()
        self.bounds: list[int] = shard.bounds.tolist()
        self.doc: list[int] = shard.doc.tolist()
        self.forms, self.lemmas, self.pos, self.morphs = (shard.words[c].to_list() for c in WORDS)
        self.ids, self.titles, self.texts = (
            shard.documents[column].to_list() for column in ("id", "title", "text")
        )
        count = len(shard.doc)
        self._place = _places(shard)
        self.in_title = self._title_tokens()
        tokens, ends = self._encode(lexicon)
        self.symbol: list[int] = tokens.tolist()
        self.opening, self.closing = ends[2:].tolist()
        self._openings = shard.bounds + 2 * np.arange(count + 1)
        self._symbols = np.full(len(tokens) + 2 * count, self.closing, np.int32)
        sentence = np.repeat(np.arange(count), np.diff(shard.bounds))
        self._symbols[np.arange(len(tokens)) + 2 * sentence + 1] = tokens
        self._symbols[self._openings[:-1]] = ends[np.minimum(self._place, 2)]
        flat, cuts = self._symbols[::-1].tolist(), (len(self._symbols) - self._openings).tolist()
        self.backwards: list[list[int]] = [flat[cuts[s + 1] : cuts[s]] for s in range(count)]
        """Each sentence's symbols, ends included, as automata read them."""
        rows = alphabet.table.view(np.uint64)[self._symbols]
        self._present = np.bitwise_or.reduceat(rows, self._openings[:-1]).view(np.uint8)
        self._cued: dict[p.Pattern, int] = {}

    def sentence_span(self, sentence: int) -> tuple[int, int]:
        return self.start[self.bounds[sentence]], self.end[self.bounds[sentence + 1] - 1]

    def cued(self, pattern: p.Pattern) -> list[int]:
        """The sentences that hold every kind of word that the pattern needs."""
        bits = self._cues(pattern) & (1 << len(self.doc)) - 1
        packed = np.frombuffer(bits.to_bytes(len(self.doc) // 8 + 1, "little"), np.uint8)
        sentences: list[int] = np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
        return sentences

    def rows(self, tests: list[p.Test]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The sentence and first token of each row of tokens that pass the tests in turn."""
        starts = np.arange(max(len(self._symbols) - len(tests) + 1, 0))
        for offset, test in enumerate(tests):
            passes: Mask = self._alphabet.column(test, self._alphabet.table)
            starts = starts[passes[self._symbols[starts + offset]]]
        sentences = np.searchsorted(self._openings, starts, "right") - 1
        inside = starts + len(tests) <= self._openings[sentences + 1]
        return sentences[inside], (starts - 2 * sentences - 1)[inside]

    def _cues(self, pattern: p.Pattern) -> int:
        """The same as bits, of which -1 has all."""
        if pattern not in self._cued:
            if not isinstance(pattern, p.Compound):
                present = self._alphabet.column(pattern, self._present)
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
                among = self.bounds[sentence : sentence + 2]
                first = bisect_left(self.start, start + found, *among)
                last = bisect_left(self.end, start + found + len(title), *among)
                if first <= last < among[1] and self.end[last] - self.start[first] == len(title):
                    tokens.update(range(first, last + 1))
        return tokens

    def _encode(self, lexicon: Lexicon) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The symbols of the tokens, and of the kinds of end."""
        shard = self.shard
        flags = np.full(len(shard.words), flag_bits("TOKEN"))
        if self._alphabet.uses("UNKNOWN"):
            unknown = np.flatnonzero(lexicon.ranks(self.forms) < 0)
            unknown = unknown[lexicon.ranks(self.forms[word].lower() for word in unknown) < 0]
            flags[unknown] |= flag_bits("UNKNOWN")
        placed = np.zeros(len(shard.word), np.int64)
        placed[list(self.in_title)] = flag_bits("TITLE")
        glued = shard.start[1:] == shard.end[:-1]
        joiner = shard.words["form"].is_in(_JOINERS).to_numpy()[shard.word]
        placed[1:-1][joiner[1:-1] & glued[1:] & glued[:-1]] |= flag_bits("JOINER")
        # A token with a flag of its own is encoded as one more word.
        special = np.flatnonzero(placed)
        rows = np.concatenate([np.arange(len(flags)), shard.word[special]])
        words = pl.concat([shard.words[rows], pl.DataFrame([("",) * 4] * 4, WORDS, orient="row")])
        ends = [flag_bits(*names) for names in _ENDS]
        flags = np.concatenate([flags, flags[shard.word[special]] | placed[special], ends])
        symbols = self._alphabet.encode(words.with_columns(flags=flags))
        tokens = symbols[shard.word]
        tokens[special] = symbols[len(shard.words) : len(rows)]
        return tokens, symbols[len(rows) :]
