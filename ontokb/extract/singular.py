"""The singular of a word. Lemmas will not do: they miss rare words, and change the gender."""

from functools import lru_cache

from ontokb.extract.language import Language
from ontokb.text.lexicon import Lexicon

_RARER = 8
"""A singular is seldom this many times lower in the frequency list than its own plural."""
_ALIKE = 3
_FREQUENT = 20_000


class Singulars:
    """Undoes a language's plural endings, and lets the model's vocabulary choose among them."""

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self._language, self._rank = language, lexicon.rank
        self._invariable_endings = tuple(w[1:] for w in language.invariable if w.startswith("-"))
        self.of = lru_cache(maxsize=2**17)(self._of)

    def _of(self, word: str, lemma: str, plural: bool) -> str:
        """`plural` is the tagger's opinion. The word is in lower case."""
        language = self._language
        if word in language.irregular_plurals:
            return language.irregular_plurals[word]
        if word in language.invariable or word.endswith(self._invariable_endings):
            return word
        if "-" in word.strip("-"):
            return self._compound(word, plural)
        choose = self._by_frequency if language.ranked_vocabulary else self._by_lemma
        return choose(word, lemma, plural)

    def _candidates(self, word: str) -> list[str]:
        return [
            word.removesuffix(ending) + singular
            for ending, singular in self._language.plural_endings
            if word.endswith(ending) and len(word) > len(ending)
        ]

    def _known(self, word: str) -> dict[str, int]:
        ranks = {each: self._rank(each) for each in self._candidates(word)}
        return {each: rank for each, rank in ranks.items() if rank is not None}

    def _by_lemma(self, word: str, lemma: str, plural: bool) -> str:
        known = self._known(word)
        if lemma in known:
            return lemma
        if not plural or (not known and self._rank(word) is not None):
            return word
        candidates = self._candidates(word)
        return next(iter(known), lemma if lemma in candidates else next(iter(candidates), word))

    def _by_frequency(self, word: str, lemma: str, plural: bool) -> str:
        mark = self._language.plural_mark
        marked = mark is not None and word.endswith(mark)
        if not (plural or marked or self._only_plural(word)):
            return word
        own, known = self._rank(word), self._known(word)
        likely = {each: rank for each, rank in known.items() if not own or rank < own * _RARER}
        if likely:
            likely = self._less_plurals(likely)
            best = min(likely, key=likely.__getitem__)
            return lemma if lemma in likely and likely[lemma] < likely[best] * _RARER * 4 else best
        candidates = self._candidates(word)
        if plural and lemma in candidates:
            return lemma
        # A known word with no likely singular is one that the tagger misjudged.
        if not plural or (own is not None and (own < _FREQUENT or not (known or marked))):
            return word
        return next(iter(known or candidates), word)

    def _only_plural(self, word: str) -> bool:
        """Italian `lingue` has a singular and no plural; `pesce` has `pesca`, but also `pesci`."""
        if (own := self._rank(word)) is None:
            return False
        plurals = (
            self._rank(word.removesuffix(singular) + ending)
            for ending, singular in self._language.plural_endings
            if word.endswith(singular) and ending != singular
        )
        return any(
            other != word and rank < own * _ALIKE for other, rank in self._known(word).items()
        ) and not any(rank is not None and rank < own * _RARER for rank in plurals)

    def _less_plurals(self, ranks: dict[str, int]) -> dict[str, int]:
        """Italian `carnivori` is no plural of `carnivore`, which is itself that of `carnivora`."""

        def is_plural(word: str) -> bool:
            rivals = (rank for other, rank in ranks.items() if other != word)
            return all(
                any(rank < ranks[word] * _ALIKE for rank in among)
                for among in (rivals, self._known(word).values())
            )

        return {word: rank for word, rank in ranks.items() if not is_plural(word)} or ranks

    def _compound(self, word: str, plural: bool) -> str:
        """Each part inflects, up to a linking word: `estrelas-do-mar`, `ursos-pardos`."""
        if not self._language.head_first:
            modifiers, _, head = word.rpartition("-")
            return f"{modifiers}-{self.of(head, head, plural)}"
        first, *rest = word.split("-")
        parts = [self.of(first, first, False)]
        inflects = plural or parts[0] != first
        for part in rest:
            inflects &= part not in self._language.linking_words and "'" not in part
            parts.append(self.of(part, part, True) if inflects else part)
        return "-".join(parts)
