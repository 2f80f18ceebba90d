"""Annotated text as integer-coded arrays: the unit of annotation, matching and counting."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

DOCUMENTS = pl.Schema(dict.fromkeys(("id", "title", "text"), pl.String()))
WORDS = pl.Schema(dict.fromkeys(("form", "lemma", "pos", "morph"), pl.String()))


@dataclass(frozen=True)
class Shard:
    """Some documents of one language. White space is no token, and no sentence is empty."""

    lang: str
    documents: pl.DataFrame
    """`DOCUMENTS`, with each text as it was read."""
    words: pl.DataFrame
    """`WORDS`: each distinct tagged form once, in NFC, with straight apostrophes and no soft
    hyphens. `pos` and `morph` are those of Universal Dependencies."""
    word: NDArray[np.int32]
    """Each token's row in `words`."""
    start: NDArray[np.int32]
    """Where each token starts and ends in its document's text, in code points."""
    end: NDArray[np.int32]
    bounds: NDArray[np.int32]
    """Sentence `s` is the tokens from `bounds[s]` up to `bounds[s + 1]`."""
    doc: NDArray[np.int32]
    """Each sentence's row in `documents`, ascending."""
