"""From a word and the labels that the network gave it, to its lemma and tags."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ontokb.text.derived import derived, strings

type Row = tuple[str, str, str, str]
"""One of `WORDS`."""
type Labelled = tuple[Any, ...]
"""A form, then the label that each head chose."""


class TreeLemmas:
    """For a model with a morphologizer and a trained lemmatiser."""

    heads = ("morphologizer", "lemmatizer")

    def __init__(self, nlp: Language, model: Path) -> None:
        morphologizer: Any = nlp.get_pipe("morphologizer")
        lemmatizer: Any = nlp.get_pipe("lemmatizer")
        pos, morph = (morphologizer.cfg[table] for table in ("labels_pos", "labels_morph"))
        self._tags = [
            (nlp.vocab.strings[pos[label]].replace("SPACE", "X"), morph[label])
            for label in morphologizer.labels
        ]
        self._apply, self._trees = lemmatizer.trees.apply, lemmatizer.labels
        for string in derived(model, "affixes", lambda: _affixes(model, lemmatizer.trees)).tolist():
            nlp.vocab.strings.add(string)

    def rows(self, words: Sequence[Labelled]) -> list[Row]:
        return [
            (form, self._apply(self._trees[tree], form) or form, *self._tags[tag])
            for form, tag, tree in words
        ]


def _affixes(model: Path, trees: Any) -> NDArray[np.str_]:
    """The few of a model's half a million strings that its edit trees use."""
    known = strings(model)
    nodes = [trees[node] for node in range(len(trees))]
    return np.array([known.get(node.get(side), "") for node in nodes for side in ("orig", "subst")])


class RuleLemmas:
    """For a model with a tagger, whose tags its rules turn into the rest."""

    heads = ("tagger",)
    _REMEMBERED = 300_000

    def __init__(self, nlp: Language) -> None:
        components: list[Any] = list(map(nlp.get_pipe, ("tagger", "attribute_ruler", "lemmatizer")))
        tagger, self._ruler, self._lemmatizer = components
        self._vocab, self._tags = nlp.vocab, tagger.labels
        index = self._lemmatizer.lookups.get_table("lemma_index")
        for pos, lemmas in list(index.items()):
            index[pos] = frozenset(lemmas)  # spaCy searches a list.
        self._named = set(re.findall(r"\w+", str(self._ruler.patterns)))
        self._ruled: dict[tuple[str, int], tuple[str, int, Any]] = {}
        self._known: dict[Labelled, Row] = {}

    def rows(self, words: Sequence[Labelled]) -> list[Row]:
        if len(self._known) > self._REMEMBERED:
            for memory in (self._known, self._ruled, self._lemmatizer.cache):
                memory.clear()
        new = [word for word in words if word not in self._known]
        ruled = [self._rule(*word) for word in new]
        with self._vocab.memory_zone():
            tokens = Doc(self._vocab, [form for form, _ in new])
            for word, (lemma, pos, morph), token in zip(new, ruled, tokens, strict=True):
                token.pos, token.morph = pos, morph
                lemma = lemma or self._lemmatizer.lemmatize(token)[0]
                self._known[word] = (word[0], lemma, token.pos_, str(morph))
        return [self._known[word] for word in words]

    def _rule(self, form: str, tag: int) -> tuple[str, int, Any]:
        """What the attribute ruler sets. It is slow, and treats alike all that it does not name."""
        lower = form.lower()
        key = (lower if lower in self._named or "'" in lower else "word", tag)
        if key not in self._ruled:
            token = self._ruler(Doc(self._vocab, [key[0]], tags=[self._tags[tag]]))[0]
            self._ruled[key] = (token.lemma_, token.pos, token.morph)
        return self._ruled[key]
