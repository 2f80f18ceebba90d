"""What a language model's word vectors say of terms."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from ontokb.score.counting import term_codes
from ontokb.score.wordlists import content_words
from ontokb.text.arrays import offsets
from ontokb.text.lexicon import Lexicon

_BATCH = 1_000  # pairs whose vectors stay in the processor's cache


def vector_similarity(pairs: pl.DataFrame, lang: str, lexicon: Lexicon) -> pl.Series:
    """The cosine of the sums of each term's word vectors, absent if either has none."""
    terms, subjects, objects = term_codes(pairs["subject"], pairs["object"])
    words = _word_rows(terms, lang, lexicon)
    cosines = np.empty(pairs.height)
    for start in range(0, pairs.height, _BATCH):
        batch = slice(start, start + _BATCH)
        one, other = words[subjects[batch]] @ lexicon.table, words[objects[batch]] @ lexicon.table
        with np.errstate(invalid="ignore"):
            cosines[batch] = _dots(one, other) / np.sqrt(_dots(one, one) * _dots(other, other))
    return pl.Series("vector_similarity", cosines.round(5), nan_to_null=True)


def _word_rows(terms: pl.Series, lang: str, lexicon: Lexicon) -> sparse.csr_array:
    """For each term, how often it takes each row of the table of vectors."""
    lists = pl.select(content_words(pl.lit(terms), lang)).to_series()
    sizes = lists.list.len().to_numpy().astype(np.int64)
    each = lists.filter(sizes > 0).explode()
    words, codes, _ = term_codes(each, each.clear())
    rows = lexicon.rows(words.to_list())[codes]
    bounds = offsets((rows >= 0).astype(np.int64))[offsets(sizes)]
    rows = rows[rows >= 0]
    shape = (len(terms), len(lexicon.table))
    return sparse.csr_array((np.ones(len(rows), np.float32), rows, bounds), shape=shape)


def _dots(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    dots: NDArray[np.float32] = np.einsum("ij,ij->i", one, other)
    return dots
