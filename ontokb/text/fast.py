"""What `nlp.pipe` gives for the standard models, with all but the encoder run once per word."""

import re
from functools import lru_cache
from itertools import chain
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
        self._features = lru_cache(300_000)(self._hashed)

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
        # The network knows a token by its word, and by whether a space follows.
        inputs, sequence = _distinct(tokens.word * 2 + tokens.spaced)
        # Paragraphs are padded apart, as spaCy pads the texts of a batch.
        sizes = np.diff(tokens.paragraphs)
        places = runs(offsets(sizes + REACH)[:-1], sizes)
        padded = np.full(places.max(initial=0) + 1, -1, np.int32)
        padded[places] = sequence
        # One thread: the products are small, and processes already share out the work.
        with self._threads.limit(limits=1):
            labels = self.network.labels(self._described(tokens.words, inputs), padded)[:, places]
        choices = (tokens.word, *labels)
        shape = [int(choice.max(initial=0)) + 1 for choice in choices]
        labelled, word = _distinct(np.ravel_multi_index(choices, shape))
        words, *chosen = (column.tolist() for column in np.unravel_index(labelled, shape))
        forms = [tokens.words[word].form for word in words]
        rows = self._lemmas.rows(list(zip(forms, *chosen, strict=True)))
        return Tags(pl.DataFrame(rows, WORDS, orient="row"), word.astype(np.int32))

    def _described(self, words: list[Word], inputs: Integers) -> Words:
        hashed = np.fromiter(chain.from_iterable(map(self._features, words)), np.uint64)
        word, spaced = np.divmod(inputs, 2)
        features = np.zeros((len(inputs), 6), np.uint64)  # The last is IS_SPACE.
        features[:, :4], features[:, 4] = hashed.reshape(-1, 4)[word], spaced
        rows = self._lexicon.rows(word.form for word in words)
        return Words(features, rows[word])

    def _hashed(self, word: Word) -> tuple[int, ...]:
        norm, *others = [get(word.form) for get in self._getters]
        return tuple(map(get_string_id, (word.norm or norm, *others)))


def _distinct(values: Integers) -> tuple[Integers, Integers]:
    return np.unique(values, return_inverse=True)
