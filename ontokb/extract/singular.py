"""The singular of a word. Lemmas will not do: they miss rare words, and change the gender."""

from functools import lru_cache

from ontokb.extract.language import Language
from ontokb.text.lexicon import Lexicon

_RARER = 8
"""A singular is seldom this many times lower in the frequency list than its own plural."""


class Singulars:
    """Undoes a language's plural endings, and lets the model's vocabulary choose among them."""

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self._language, self._rank = language, lexicon.rank
        self.of = lru_cache(maxsize=2**17)(self._of)

    def _of(self, word: str, lemma: str, plural: bool) -> str:
        """`plural` is the tagger's opinion. The word is in lower case."""
        language = self._language
        if word in language.invariable:
            return word
        if word in language.irregular_plurals:
            return language.irregular_plurals[word]
        if "-" in word.strip("-"):
            return self._compound(word, plural)
        candidates = [
            word.removesuffix(ending) + singular
            for ending, singular in language.plural_endings
            if word.endswith(ending) and len(word) > len(ending)
        ]
        known = {each: rank for each in candidates if (rank := self._rank(each)) is not None}
        if not language.ranked_vocabulary:
            if not plural:
                return word
            return lemma if lemma != word else next(iter(known or candidates), word)
        own = self._rank(word)
        likely = {each: rank for each, rank in known.items() if not own or rank < own * _RARER}
        marked = language.plural_mark is not None and word.endswith(language.plural_mark)
        if likely and (plural or marked):
            best = min(likely, key=likely.__getitem__)
            return lemma if likely.get(lemma, 10**9) < likely[best] * _RARER * 4 else best
        if not plural:
            return word
        if lemma in candidates:
            return lemma
        # A frequent word with no likely singular is one that the tagger misjudged.
        return word if own is not None and own < 20_000 else next(iter(known or candidates), word)

    def _compound(self, word: str, plural: bool) -> str:
        """Each part inflects, up to a linking word: `estrelas-do-mar`, `ursos-pardos`."""
        first, *rest = word.split("-")
        parts = [self.of(first, first, False)]
        inflects = plural or parts[0] != first
        for part in rest:
            inflects &= part not in self._language.linking_words and "'" not in part
            parts.append(self.of(part, part, True) if inflects else part)
        return "-".join(parts)
