"""The words that a model has vectors for, without the cost of loading it or spaCy."""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy import srsly
lazy from spacy.symbols import IDS  # type: ignore[import-not-found]

from ontokb.text.derived import derived, strings


class Lexicon:
    """Case-sensitive. A model with no table of vectors has an empty one."""

    def __init__(self, model: Path) -> None:
        self._keys, self._ranks, self._rows = derived(model, "words", lambda: _index(model))
        self.table: NDArray[np.float32] = (
            np.asarray(np.load(model / "vocab" / "vectors", mmap_mode="r"))
            if len(self._keys)
            else np.zeros((0, 0), np.float32)
        )

    def rank(self, word: str) -> int | None:
        """The word's place among the keys, which most models list from the commonest down."""
        key = np.uint64(_key(word))
        place = self._keys.searchsorted(key)
        found = place < len(self._keys) and self._keys[place] == key
        return int(self._ranks[place]) if found else None

    def ranks(self, words: Iterable[str]) -> NDArray[np.int64]:
        """Each word's `rank`, or -1."""
        return self._look_up(words, self._ranks)

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        """Each word's row in `table`, or -1."""
        return self._look_up(words, self._rows)

    def vectors(self, words: Iterable[str]) -> NDArray[np.float32]:
        """A row for each word, of zeros if it has no vector."""
        rows = self.rows(words)
        vectors = np.zeros((len(rows), self.table.shape[1]), np.float32)
        vectors[rows >= 0] = self.table[rows[rows >= 0]]
        return vectors

    def _look_up(self, words: Iterable[str], values: NDArray[np.uint64]) -> NDArray[np.int64]:
        keys = np.fromiter(map(_key, words), np.uint64)
        if not len(self._keys):
            return np.full(len(keys), -1)
        places = self._keys.searchsorted(keys) % len(self._keys)
        return np.where(self._keys[places] == keys, values[places].astype(np.int64), -1)


def _key(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest())


def _index(model: Path) -> NDArray[np.uint64]:
    """The words' sorted keys, their ranks and their rows."""
    source = model / "vocab" / "key2row"
    hash_rows = srsly.read_msgpack(source) if source.is_file() else {}
    words = strings(model) | {number: symbol for symbol, number in IDS.items()}
    keys = np.fromiter((_key(words.get(hashed, " ")) for hashed in hash_rows), np.uint64)
    order = keys.argsort(kind="stable")
    rows = np.fromiter(hash_rows.values(), np.uint64)
    return np.stack([keys[order], order.astype(np.uint64), rows[order]])
