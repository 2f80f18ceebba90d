"""What `nlp.pipe` gives for the standard models, with all but the encoder run once per word."""

import re
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from spacy.attrs import LOWER, NORM, PREFIX, SHAPE, SUFFIX  # type: ignore[import-not-found]
from spacy.strings import get_string_id
from threadpoolctl import ThreadpoolController

from ontokb.text import pipeline
from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.lemmas import RuleLemmas, TreeLemmas
from ontokb.text.lexicon import Lexicon
from ontokb.text.network import REACH, Network, Words
from ontokb.text.pipeline import PipelineTagger, Tags
from ontokb.text.shard import WORDS
from ontokb.text.tokens import Tokens, Word

MODELS = ("pt_core_news_md-3.8.0", "it_core_news_md-3.8.0", "en_core_web_md-3.8.0")
"""Those that this path is tested against."""

_REMEMBERED = 200_000
_PLAIN = re.compile(r"(\(?)([A-Za-zÀ-ÖØ-öø-ſ]+|[0-9]+)(\)?)((?<=[a-z)])\.|,?)")
"""A word or number with the punctuation that their tokenizers always cut off."""


class FastTagger(PipelineTagger):
    def __init__(self, model: Path, lexicon: Lexicon) -> None:
        super().__init__(nlp := pipeline.load(model, "strings", "vectors"))
        self._lexicon = lexicon
        self._lemmas = TreeLemmas(nlp, model) if nlp.has_pipe("morphologizer") else RuleLemmas(nlp)
        components: list[Any] = [nlp.get_pipe(name) for name in ("tok2vec", *self._lemmas.heads)]
        tok2vec, *heads = (component.model for component in components)
        self.network = Network(tok2vec, heads, lexicon.table)
        self._threads = ThreadpoolController()
        self._exceptions = getattr(nlp.tokenizer, "rules", {})
        getters: Any = getattr(nlp.vocab, "lex_attr_getters", {})
        self._getters = [getters[name] for name in (NORM, PREFIX, SUFFIX, SHAPE)]
        # spaCy would work out some twenty attributes of each new word, of which its rules read two.
        for name in getters.keys() - {NORM, LOWER}:
            del getters[name]
        self._forget()

    def split(self, run: str) -> list[Word]:
        if run.isalpha() and run not in self._exceptions:
            return [Word(run)]
        plain = _PLAIN.fullmatch(run)
        if (
            plain
            and len(word := plain[2]) > 1
            and self._exceptions.keys().isdisjoint((word, f"{word}."))
        ):
            return [Word(part) for part in plain.groups() if part]
        return super().split(run)

    def tag(self, tokens: Tokens) -> Tags:
        # Paragraphs are padded apart, as spaCy pads the texts of a batch.
        sizes = np.diff(tokens.paragraphs)
        places = runs(offsets(sizes + REACH)[:-1], sizes)
        padded = np.full(places.max(initial=-1) + 1, -1, np.int32)
        # One thread: the products are small, and processes already share out the work.
        with self._threads.limit(limits=1):
            padded[places] = self._rows(tokens)
            labels = self.network.labels(self._words, self._embedded, padded)[:, places]
        choices = (tokens.word, *labels)
        shape = [int(choice.max(initial=0)) + 1 for choice in choices]
        labelled, word = _distinct(np.ravel_multi_index(choices, shape))
        words, *chosen = (column.tolist() for column in np.unravel_index(labelled, shape))
        forms = [tokens.words[word].form for word in words]
        rows = self._lemmas.rows(list(zip(forms, *chosen, strict=True)))
        return Tags(pl.DataFrame(rows, WORDS, orient="row"), word.astype(np.int32))

    def _forget(self) -> None:
        self._met: dict[tuple[Word, int], int] = {}
        self._words = Words(np.zeros((0, 6), np.uint64), np.zeros(0, np.int64))
        self._embedded = self.network.embed(self._words)

    def _rows(self, tokens: Tokens) -> Integers:
        """Each token's row among the embeddings: one for its word, and whether a space follows."""
        if len(self._met) > _REMEMBERED:
            self._forget()
        distinct, token = _distinct(tokens.word * 2 + tokens.spaced)
        inputs = [(tokens.words[each >> 1], each & 1) for each in distinct.tolist()]
        new = [each for each in inputs if each not in self._met]
        self._met.update(zip(new, count(len(self._met))))
        features = np.zeros((len(new), 6), np.uint64)  # The last is IS_SPACE.
        hashed = chain.from_iterable((*self._hashed(word), spaced) for word, spaced in new)
        features[:, :5] = np.fromiter(hashed, np.uint64).reshape(-1, 5)
        words = Words(features, self._lexicon.rows(word.form for word, _ in new))
        self._embedded = np.concatenate([self._embedded, self.network.embed(words)])
        self._words = Words(
            np.concatenate([self._words.features, words.features]),
            np.concatenate([self._words.rows, words.rows]),
        )
        return np.fromiter(map(self._met.__getitem__, inputs), np.int64)[token]

    def _hashed(self, word: Word) -> tuple[int, ...]:
        norm, *others = [get(word.form) for get in self._getters]
        return tuple(map(get_string_id, (word.norm or norm, *others)))


def _distinct(values: Integers) -> tuple[Integers, Integers]:
    return np.unique(values, return_inverse=True)
