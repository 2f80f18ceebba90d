"""Where terms occur in annotated text, however it inflects or capitalises them.

A term and a token are both cut into pieces, so it does not matter how a tokenizer splits
"galinha-d'água". A run of pieces is known by a 64-bit polynomial hash, which extends token by
token: all matches advance together through a sorted table of the terms' prefixes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.shard import Shard

type Hashes = NDArray[np.uint64]

_PIECE = r"\w+|[^\w\s\-‐‑]"
_BASE = np.uint64(0x9E3779B97F4A7C15)
# A lemma is masculine, and lemmatisers miss rare words, so a plural also stands for this singular.
_SINGULAR = {"it": (("([cg])h?e$", "${1}a"), ("e$", "a"), ("i$", "o"))}
_PLAIN_SINGULAR = ((r"s(-|$)", "${1}"),)


class Occurrences(NamedTuple):
    """One entry for each occurrence, ordered by `first`. Occurrences may nest and overlap."""

    term: Integers
    """Its position among the finder's terms."""
    sentence: Integers
    first: Integers
    last: Integers
    """Its first and last tokens in the shard, both included."""


class Finder:
    """Finds given terms in shards, and can be pickled.

    A token stands for its form, its lemma and, if plural, its singular, in any letter case. Hyphens
    count as spaces. A term that starts with a capital is found only where the text has one.
    """

    def __init__(self, terms: Sequence[str] | pl.Series) -> None:
        texts = pl.Series(terms, dtype=pl.String)
        self._is_name = texts.str.contains(r"^\p{Lu}").to_numpy()
        whole, sizes, prefixes = _hashed(texts)
        terms_with_pieces = np.flatnonzero(sizes)
        self._terms = terms_with_pieces[np.argsort(whole[terms_with_pieces], kind="stable")]
        never_empty = np.array([2**64 - 1], np.uint64)
        self._keys = _distinct(np.concatenate([whole[self._terms], *prefixes, never_empty]))
        self._continues = np.zeros(len(self._keys), bool)
        for prefix in prefixes:
            self._continues[np.searchsorted(self._keys, np.sort(prefix))] = True
        ended = np.searchsorted(self._keys, whole[self._terms])
        self._term_bounds = offsets(np.bincount(ended, minlength=len(self._keys)))

    def find(self, shard: Shard) -> Occurrences:
        """Every occurrence of every term. None crosses the end of a sentence."""
        node, first, last = self._walk(shard)
        which, place = spread(self._term_bounds, node)
        term, first, last = self._terms[place], first[which], last[which]
        capital = shard.words["form"].str.contains(r"^\p{Lu}").to_numpy()
        kept = np.flatnonzero(capital[shard.word[first]] | ~self._is_name[term])
        kept = kept[np.argsort(first[kept], kind="stable")]
        sentences = np.repeat(np.arange(len(shard.doc)), np.diff(shard.bounds))
        return Occurrences(term[kept], sentences[first[kept]], first[kept], last[kept])

    def _walk(self, shard: Shard) -> tuple[Integers, Integers, Integers]:
        """Each run of tokens that spells a prefix: its place in the table, and its two ends."""
        owner, hashes, sizes = _spellings(shard)
        bounds = offsets(np.bincount(owner, minlength=shard.words.height))
        shifts = _BASE ** sizes.astype(np.uint64)
        ends_sentence = np.zeros(len(shard.word), bool)
        ends_sentence[shard.bounds[1:] - 1] = True

        # The first step is taken once for each word, not for each token.
        nodes, known = locate(self._keys, hashes)
        starts = offsets(np.bincount(owner[known], minlength=shard.words.height))
        first, spelling = spread(starts, shard.word)
        node, last = nodes[known][spelling], first
        found = [(node, first, last)]
        while len(going := np.flatnonzero(self._continues[node] & ~ends_sentence[last])):
            which, spelling = spread(bounds, shard.word[last[going] + 1])
            going = going[which]
            longer = self._keys[node[going]] * shifts[spelling] + hashes[spelling]
            node, known = locate(self._keys, longer)
            node, first, last = node[known], first[going[known]], last[going[known]] + 1
            no_hyphen = sizes[spelling[known]] > 0
            found.append((node[no_hyphen], first[no_hyphen], last[no_hyphen]))
        node, first, last = map(np.concatenate, zip(*found, strict=True))
        return node, first, last


def _spellings(shard: Shard) -> tuple[Integers, Hashes, Integers]:
    """Each word's distinct spellings, in order: its row, their hashes and their sizes in pieces."""
    singular = pl.col("form")
    for ending, replacement in _SINGULAR.get(shard.lang, _PLAIN_SINGULAR):
        singular = singular.str.replace_all(ending, replacement)
    plural = pl.col("morph").str.contains("Number=Plur", literal=True)
    nominal = pl.col("pos").is_in(["NOUN", "PROPN", "ADJ"]) | pl.col("morph").str.contains("=Part")
    words = shard.words.with_columns(pl.col("form", "lemma").str.to_lowercase()).with_row_index()
    lemmas = words.filter(pl.col("lemma") != pl.col("form"), pl.col("lemma") != "")
    plurals = words.filter(plural & nominal).with_columns(text=singular)
    plurals = plurals.filter(pl.col("text") != pl.col("form"), pl.col("text") != pl.col("lemma"))
    owner = pl.concat([words["index"], lemmas["index"], plurals["index"]]).to_numpy()
    hashes, sizes, _ = _hashed(pl.concat([words["form"], lemmas["lemma"], plurals["text"]]))
    order = np.argsort(owner, kind="stable")
    owner, hashes, sizes = owner[order].astype(np.int64), hashes[order], sizes[order]
    new = np.ones(len(owner), bool)
    for back in (1, 2):
        new[back:] &= (owner[back:] != owner[:-back]) | (hashes[back:] != hashes[:-back])
    return owner[new], hashes[new], sizes[new]


def _hashed(texts: pl.Series) -> tuple[Hashes, Integers, list[Hashes]]:
    """Each text's hash and number of pieces, and the hashes of all shorter prefixes."""
    pieces = texts.str.to_lowercase().str.extract_all(_PIECE)
    sizes = pieces.list.len().to_numpy().astype(np.int64)
    values = pieces.filter(sizes > 0).explode().hash().to_numpy()
    starts = offsets(sizes)
    hashes = np.zeros(len(texts), np.uint64)
    prefixes = []
    going, done = np.flatnonzero(sizes), 0
    while len(going):
        hashes[going] = hashes[going] * _BASE + values[starts[going] + done]
        done += 1
        going = going[sizes[going] > done]
        prefixes.append(hashes[going])
    return hashes, sizes, prefixes


def spread(bounds: Integers, groups: Integers) -> tuple[Integers, Integers]:
    """For every member of the given groups: its group's position in `groups`, and its own place."""
    starts = bounds[groups]
    sizes = bounds[groups + 1] - starts
    return np.repeat(np.arange(len(groups)), sizes), runs(starts, sizes)


def locate(
    keys: NDArray[np.integer], sought: NDArray[np.integer]
) -> tuple[Integers, NDArray[np.bool_]]:
    """Where each sought value is among sorted keys, and whether it is there."""
    if not len(keys):
        return np.zeros(len(sought), np.int64), np.zeros(len(sought), bool)
    order = np.argsort(sought)  # searching in order stays in the processor's cache
    places = np.empty(len(sought), np.int64)
    places[order] = np.searchsorted(keys, sought[order]).clip(max=len(keys) - 1)
    return places, keys[places] == sought


def _distinct(values: Hashes) -> Hashes:
    """The sorted distinct values. Sorting is several times faster than `np.unique`'s hashing."""
    values = np.sort(values)
    return values.compress(np.concatenate([[True], values[1:] != values[:-1]]))
