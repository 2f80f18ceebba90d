"""Target forms that need no parser: the lemmas between two terms."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.learn.grammars import matches
from ontokb.learn.links import LINKS, Opening, framed, tallied, wording
from ontokb.learn.settings import Settings
from ontokb.learn.text import NOUNS, PAIR, Text, is_article
from ontokb.text.arrays import Integers

RECURRING = 3
_BASE = np.uint64(0x9E3779B97F4A7C15)
_BARRIERS = (".", "!", "?", "(", ")", "[", "]", "{", "}")


class Surface:
    """A pattern starts after the first term's adjectives and aside, and stops before the second's.

    Places count the tokens that are not definite articles, and a gap runs from `start` to `stop`.
    The corpus has about a gap for each token, so gaps are counted by a hash of their words.
    """

    def __init__(self, text: Text, settings: Settings) -> None:
        self._text, self._longest = text, settings.longest
        kept = np.flatnonzero(~text.tokens(is_article())).astype(np.int32)
        self._token, self._word = kept, text.shard.word[kept]
        self._place = np.zeros(len(text.shard.word) + 1, np.int32)
        self._place[kept + 1] = 1
        self._place.cumsum(out=self._place)
        self._hash = text.words["key"].hash().to_numpy()
        barred = pl.col("form").is_in(_BARRIERS) | (
            pl.col("pos").is_in(NOUNS) & (not settings.nouns)
        )
        self._barrier = text.tokens(barred)[kept]
        self._adjective, self._noun = text.tagged("ADJ"), text.tagged(*NOUNS)
        self._opens = np.zeros(len(self._noun) + 1, bool)
        self._opens[text.shard.bounds] = True
        self._modifier = np.append(self._adjective, False) & ~self._opens
        # An adjective that governs a preposition belongs to the pattern: "effective against".
        self._modifier[:-2] &= ~text.tagged("ADP")[1:]

    def between(self, pairs: pl.DataFrame) -> pl.DataFrame:
        met = self._text.meetings(pairs)
        firsts, lasts = ([f"{side}_{end}" for side in PAIR] for end in ("first", "last"))
        stop = self._stop(met.select(firsts).max_horizontal().to_numpy())
        start = self._start(met.select(lasts).min_horizontal().to_numpy())
        # The second term may be in the aside, or be one of the adjectives.
        outside = start <= self._place[met.select(firsts).max_horizontal().to_numpy()]
        stop = np.maximum(start, stop)
        barriers = np.append(0, self._barrier.cumsum(dtype=np.int32))
        near = outside & (stop - start <= self._longest) & (barriers[start] == barriers[stop])
        met = met.filter(near)
        return met.with_columns(
            framed(self._spelt(start[near], stop[near]), pl.col(firsts[0]) < pl.col(firsts[1])),
            opening=self._opening(met.select(firsts).min_horizontal().to_numpy()),
        ).select(LINKS.names())

    def around(self, patterns: pl.DataFrame, relation: str) -> pl.DataFrame:
        gaps, _ = self._occurring(self._coded(patterns["pattern"]))
        sentences = np.unique(self._text.sentence[self._token[gaps["stop"].to_numpy()]])
        return matches(self._text, sentences, patterns, relation)

    def common(self) -> pl.DataFrame:
        """Their terms are the single words on either side."""
        gaps = pl.concat(
            gaps.filter(pl.len().over("code") >= RECURRING) for gaps in self._gaps_by_width()
        )
        return self._links(gaps)

    def sample(self, count: int) -> pl.DataFrame:
        """Links drawn at random: what joins two nouns for no particular reason."""
        gaps = pl.concat(self._gaps_by_width())
        return self._links(gaps.sample(min(count, gaps.height), seed=0))

    def census(self, patterns: pl.Series, pairs: pl.DataFrame) -> pl.DataFrame:
        coded = self._coded(patterns)
        gaps, total = self._occurring(coded)
        terms = {
            side: (found := self._text.occurrences(pairs[side])).with_columns(
                left=self._start(found["last"].to_numpy()),
                right=self._stop(found["first"].to_numpy()),
            )
            for side in PAIR
        }
        places = gaps.rename({"start": "left", "stop": "right"})
        return tallied(coded, places, terms).with_columns(total=pl.lit(total, pl.Int64))

    def _start(self, last: Integers) -> Integers:
        """The place at which a pattern starts after a term that ends with this token."""
        after = last + 1
        for _ in range(2):
            after += self._modifier[after]
        bracket = self._text.tokens(pl.col("form") == "(")
        closers = np.flatnonzero(self._text.tokens(pl.col("form") == ")"))
        aside = np.flatnonzero(after <= closers.max(initial=-1))
        aside = aside[bracket[after[aside]]]
        closer = closers[np.searchsorted(closers, after[aside])]
        closed = self._text.sentence[closer] == self._text.sentence[last[aside]]
        after[aside[closed]] = closer[closed] + 1
        return self._place[after]

    def _stop(self, first: Integers) -> Integers:
        """The place at which a pattern stops before a term that starts with this token."""
        for _ in range(2):
            first = first - (self._adjective[first - 1] & ~self._opens[first])
        return self._place[first]

    def _opening(self, first: Integers) -> Integers:
        for lead in (self._adjective, self._text.tagged("DET")):
            first = first - (lead[first - 1] & ~self._opens[first])
        hangs = self._text.tagged("ADP", *NOUNS)[first - 1]
        places = (Opening.SENTENCE, Opening.ANYWHERE)
        return np.select([self._opens[first], hangs], places, Opening.CLAUSE)

    def _gaps_by_width(self) -> Iterator[pl.DataFrame]:
        """`start`, `stop` and `code` of the gaps between any two nouns of a sentence."""
        nouns = np.flatnonzero(self._noun)
        starts, stops, ends = np.zeros((3, len(self._word) + 1), bool)
        starts[self._start(np.flatnonzero(self._noun | self._adjective))] = True
        stops[self._stop(nouns)] = True
        ends[self._place[self._text.shard.bounds]] = True
        stop = np.flatnonzero(starts & ~ends).astype(np.int32)
        code = np.zeros(len(stop), np.uint64)
        passable = ~self._barrier & ~ends[1:]
        for width in range(self._longest + 1):
            whole = np.flatnonzero(stops[stop])
            at = stop[whole]
            yield pl.DataFrame({"start": at - width, "stop": at, "code": code[whole]})
            going = passable[stop]
            stop = stop[going]
            code = code[going] * _BASE + self._hash[self._word[stop]]
            stop += 1

    def _occurring(self, coded: pl.DataFrame) -> tuple[pl.DataFrame, int]:
        """The gaps that have one of these codes, and how many gaps there are in all."""
        wanted, parts, total = coded["code"].implode(), [], 0
        for gaps in self._gaps_by_width():
            parts.append(gaps.filter(pl.col("code").is_in(wanted)))
            total += gaps.height
        return pl.concat(parts), total

    def _coded(self, patterns: pl.Series) -> pl.DataFrame:
        table = patterns.alias("pattern").to_frame()
        words = table.select(wording().str.extract_all(r"[^ ]+")).to_series()
        code: NDArray[np.uint64] = np.zeros(len(words), np.uint64)
        for at in range(max(words.list.len(), default=0)):
            word = words.list.get(at, null_on_oob=True)
            code = np.where(word.is_null(), code, code * _BASE + word.hash().to_numpy())
        return table.with_columns(code=code)

    def _spelt(self, start: Integers, stop: Integers) -> pl.Expr:
        words = (
            pl.when(pl.Series(start + at < stop)).then(self._keys(np.minimum(start + at, stop)))
            for at in range(self._longest)
        )
        return pl.concat_str(words, separator=" ", ignore_nulls=True)

    def _keys(self, places: Integers) -> pl.Series:
        return self._text.words["key"].gather(self._word.take(places, mode="clip"))

    def _links(self, gaps: pl.DataFrame) -> pl.DataFrame:
        start, stop = gaps["start"].to_numpy(), gaps["stop"].to_numpy()
        links = gaps.with_columns(
            framed(self._spelt(start, stop), pl.lit(True)),
            subject=self._keys(start - 1),
            object=self._keys(stop),
            sentence=self._text.sentence[self._token[stop]],
            opening=pl.lit(Opening.CLAUSE.value),
        )
        return links.select(LINKS.names()).cast(LINKS)
