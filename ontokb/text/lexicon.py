"""The words that a model has vectors for, without the cost of loading the model."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import get_string_id

from ontokb.core.resources import cache_folder
from ontokb.files.atomic import replacing
from ontokb.text.models import fingerprint


class Lexicon:
    """Case-sensitive. A model with no table of vectors has an empty one."""

    def __init__(self, model: Path) -> None:
        self._keys, self._ranks, self._rows = _index(model)
        self.table: NDArray[np.float32] = (
            np.asarray(np.load(model / "vocab" / "vectors", mmap_mode="r"))
            if len(self._keys)
            else np.zeros((0, 0), np.float32)
        )

    def rank(self, word: str) -> int | None:
        """The word's place among the keys, which most models list from the commonest down."""
        key = np.uint64(get_string_id(word))
        place = self._keys.searchsorted(key)
        found = place < len(self._keys) and self._keys[place] == key
        return int(self._ranks[place]) if found else None

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        """Each word's row in `table`, or -1."""
        keys = np.fromiter(map(get_string_id, words), np.uint64)
        if not len(self._keys):
            return np.full(len(keys), -1)
        places = self._keys.searchsorted(keys) % len(self._keys)
        return np.where(self._keys[places] == keys, self._rows[places].astype(np.int64), -1)

    def vectors(self, words: Iterable[str]) -> NDArray[np.float32]:
        """A row for each word, of zeros if it has no vector."""
        rows = self.rows(words)
        vectors = np.zeros((len(rows), self.table.shape[1]), np.float32)
        vectors[rows >= 0] = self.table[rows[rows >= 0]]
        return vectors


def _index(model: Path) -> NDArray[np.uint64]:
    """The sorted keys, their ranks and their rows. Cached, so that it can be mapped."""
    cached = cache_folder() / "lexicons" / f"{fingerprint(model)}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(cached, mmap_mode="r"))
    source = model / "vocab" / "key2row"
    key_rows = srsly.read_msgpack(source) if source.is_file() else {}
    keys, rows = (np.fromiter(part, np.uint64) for part in (key_rows, key_rows.values()))
    order = keys.argsort()
    index = np.stack([keys[order], order.astype(np.uint64), rows[order]])
    with suppress(OSError):  # A read-only cache costs only time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as partial:
            np.save(partial, index)
    return index
