"""Tagging through `nlp.pipe`, which suits any spaCy pipeline."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import spacy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ontokb.core.errors import OntokbError
from ontokb.text.arrays import coded
from ontokb.text.shard import WORDS
from ontokb.text.tokens import Tokens, Word

UNUSED = ("parser", "senter", "ner", "entity_ruler", "entity_linker", "textcat", "spancat")
_LONGEST_DOC = 5_000
"""In tokens. A longer paragraph is tagged in parts, to bound the model's memory."""


class Tags(NamedTuple):
    """A table in the schema `WORDS`, and each token's row in it."""

    words: pl.DataFrame
    word: NDArray[np.int32]


def load(model: Path, *leaving_out: str) -> Language:
    """A model's tagging and lemmatising components."""
    try:
        return spacy.load(model, exclude=[*UNUSED, *leaving_out])
    except (OSError, ValueError, ImportError) as error:
        raise OntokbError(f"spaCy cannot load this model: {error}", model) from error


class PipelineTagger:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def split(self, run: str) -> list[Word]:
        return [
            Word(token.text, None if token.norm == token.lex.norm else token.norm_)
            for token in self.nlp.tokenizer(run)
        ]

    def tag(self, tokens: Tokens) -> Tags:
        with self.nlp.memory_zone():
            rows, word = coded(
                (token.text, token.lemma_ or token.text, token.pos_ or "X", str(token.morph))
                for doc in self.nlp.pipe(self._docs(tokens), batch_size=64)
                for token in doc
            )
        if len(word) != len(tokens.word):
            raise OntokbError("a component merges or splits tokens: remove it", self.nlp.path)
        return Tags(pl.DataFrame(rows, WORDS, orient="row"), word)

    def _docs(self, tokens: Tokens) -> Iterator[Doc]:
        spaced = tokens.spaced
        for first, last in pairwise(tokens.paragraphs):
            for cut in range(first, last, _LONGEST_DOC):
                part = slice(cut, min(cut + _LONGEST_DOC, last))
                words = [tokens.words[word] for word in tokens.word[part]]
                doc = Doc(self.nlp.vocab, [word.form for word in words], spaced[part].tolist())
                for place, word in enumerate(words):
                    if word.norm:
                        doc[place].norm_ = word.norm
                yield doc
