"""Counts of terms and pairs, taken shard by shard.

Every count is an integer, so the totals do not depend on how the corpus is cut or ordered.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from ontokb.score.hits import HITS, Phrase, PhraseCounter
from ontokb.text.arrays import Integers, offsets
from ontokb.text.occurrences import Finder, Occurrences, locate, spread
from ontokb.text.shard import Shard

Context = Literal["document", "sentence"]
_UNIT = 2**16  # weights are fixed-point numbers, to be summed exactly


class Size(NamedTuple):
    contexts: int = 0
    sentences: int = 0
    tokens: int = 0


class Counts(NamedTuple):
    """A shard's non-zero counts. With `f` a term's count in a context, and `w = 1 + log2 f`:"""

    size: Size
    terms: Integers
    term_sums: Integers
    """For each of `terms`, the sums over its contexts of 1, `f²`, `w²` and `f`."""
    pairs: Integers
    pair_sums: Integers
    """For each of `pairs`, the sums over shared contexts of 1, `f(a) f(b)` and `w(a) w(b)`."""
    hits: pl.DataFrame


class Totals(NamedTuple):
    """The corpus's sums, as in `Counts`, for each pair that was asked about."""

    size: Size
    subject: Integers
    object: Integers
    both: Integers
    hits: pl.DataFrame


class Counter:
    """Counts given pairs of terms in a shard. It can be pickled, and run in any process."""

    def __init__(
        self, pairs: pl.DataFrame, lang: str, context: Context, phrases: Sequence[Phrase] = ()
    ) -> None:
        self.lang, self.context = lang, context
        terms, self.subject, self.object = term_codes(pairs["subject"], pairs["object"])
        self.term_count = len(terms)
        self._phrases = PhraseCounter(phrases, lang, len(terms))
        self._finder = Finder(pl.concat([terms, pl.Series(self._phrases.cues, dtype=pl.String)]))
        # A pair is filed under its term with fewer pairs, so a hub's are never all looked at.
        degree = np.bincount(np.concatenate([self.subject, self.object]))
        by_subject = degree[self.subject] <= degree[self.object]
        owner = np.where(by_subject, self.subject, self.object)
        self._filed = np.argsort(owner, kind="stable")
        self._partner = np.where(by_subject, self.object, self.subject)[self._filed]
        self._bounds = offsets(np.bincount(owner, minlength=len(terms)))

    def __call__(self, shard: Shard) -> Counts | None:
        if shard.lang != self.lang:
            return None
        found = self._finder.find(shard)
        hits = self._phrases.count(found)
        found = Occurrences(*(column[found.term < self.term_count] for column in found))
        by_document = self.context == "document"
        contexts = shard.documents.height if by_document else len(shard.doc)
        context = shard.doc[found.sentence] if by_document else found.sentence

        cells, f = np.unique(found.term * contexts + context, return_counts=True)
        w = np.rint((1 + np.log2(f)) * _UNIT).astype(np.int64)
        terms, term_sums = _summed(cells // max(contexts, 1), f * f, w * w, f)
        pairs, one, other = self._meetings(terms, term_sums[:, 0], cells, contexts)
        pairs, pair_sums = _summed(pairs, f[one] * f[other], w[one] * w[other])
        size = Size(contexts, len(shard.doc), len(shard.word))
        return Counts(size, terms, term_sums, pairs, pair_sums, hits)

    def _meetings(
        self, terms: Integers, df: Integers, cells: Integers, contexts: int
    ) -> tuple[Integers, Integers, Integers]:
        """Each time that a pair shares a context: the pair, and its two places in `cells`."""
        one, filed = spread(self._bounds, terms)
        other, present = locate(terms, self._partner[filed])
        one, other, filed = one[present], other[present], filed[present]
        rarer = np.where(df[one] <= df[other], one, other)
        which, cell = spread(offsets(df), rarer)
        step = (terms[one + other - rarer] - terms[rarer]) * contexts
        twin, shared = locate(cells, cells[cell] + step[which])
        return self._filed[filed[which[shared]]], cell[shared], twin[shared]

    def total(self, shards: Iterable[Counts | None]) -> Totals:
        size = Size()
        terms = np.zeros((self.term_count, 4), np.int64)
        pairs = np.zeros((len(self.subject), 3), np.int64)
        hits = [HITS.to_frame()]
        for counts in filter(None, shards):
            size = Size(*map(sum, zip(size, counts.size, strict=True)))
            terms[counts.terms] += counts.term_sums
            pairs[counts.pairs] += counts.pair_sums
            hits.append(counts.hits)
            if sum(map(len, hits[1:])) > max(len(hits[0]), 1_000_000):
                hits = [_merged(hits)]
        return Totals(size, terms[self.subject], terms[self.object], pairs, _merged(hits))


type Counted = Callable[[Counter], Iterable[Counts | None]]
"""Runs a counter over every shard of a corpus, in any order."""


def term_codes(subjects: pl.Series, objects: pl.Series) -> tuple[pl.Series, Integers, Integers]:
    """The distinct terms in order of appearance, and the two columns as positions among them."""
    both = pl.concat([subjects, objects]).to_frame("term").with_row_index()
    first = both.select(pl.col("index").first().over("term")).to_series().to_numpy()
    is_first = first == np.arange(len(first))
    codes = (np.cumsum(is_first, dtype=np.int64) - 1)[first]
    return both["term"].filter(is_first), codes[: len(subjects)], codes[len(subjects) :]


def _summed(groups: Integers, *values: Integers) -> tuple[Integers, Integers]:
    """Each run of equal `groups`, with its length and its sums of the values."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    columns = (np.ones_like(groups), *values)
    return groups[starts], np.column_stack([np.add.reduceat(c, starts) for c in columns])


def _merged(hits: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(hits).group_by("phrase", "left", "right").agg(pl.col("count").sum())
