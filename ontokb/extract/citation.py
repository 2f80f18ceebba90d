"""A term's citation form: a singular head, modifiers that agree, and capitals only for names."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from ontokb.core.terms import normalise
from ontokb.extract.encoded import Encoded, subject_of
from ontokb.extract.grammar import Grammar
from ontokb.extract.matcher import Capture
from ontokb.extract.singular import Singulars
from ontokb.text.lexicon import Lexicon

_NEARBY = 4000
"""How far, in characters, to look for the way that a document writes a word."""
_OPENERS = frozenset("\"'“‘«([—–-:•*")
_PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")
_CASE_TESTS = ("named_class", "proper_word", "common_word")
_NUMBER_TESTS = ("singular_determiner", "plural_determiner", "plural_noun")


class Term(NamedTuple):
    lemma: str
    pos: str
    head: str
    text: str
    """As the document writes it."""


def _is_plural(text: Encoded, word: int) -> bool:
    """Whether a word is a plural in lower case."""
    return bool(text.forms[word].islower() and "Number=Plur" in text.morphs[word])


class Citer:
    """Cites captures, whose places are those of a shard's tokens."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._language, self._rank = grammar.language, lexicon.rank
        self._singular = Singulars(grammar.language, lexicon).of
        self.tests = tuple(map(grammar.test, _CASE_TESTS + _NUMBER_TESTS))
        self._named, self._proper, self._common, self._one, self._many, self._plural = self.tests

    def names_its_members(self, text: Encoded, hypernym: Capture) -> bool:
        return text.passes(self.head(text, hypernym), self._named)

    def plural_before(self, text: Encoded, sentence: int, first: int) -> bool | None:
        """The number that a determiner shows, which is surer than the tagger's."""
        if first == text.bounds[sentence]:
            return None
        return (
            False
            if text.passes(first - 1, self._one)
            else text.passes(first - 1, self._many) or None
        )

    def head(self, text: Encoded, capture: Capture) -> int:
        if capture.head is not None:
            return capture.head
        return capture.first if self._language.head_first else capture.last - 1

    def cite(self, text: Encoded, sentence: int, capture: Capture) -> Term:
        _, kind, first, last, _ = capture
        words: list[int] = text.word[first:last].tolist()
        forms = [text.forms[word] for word in words]
        head = self.head(text, capture) - first
        opens = first == text.bounds[sentence]
        if kind == "name" and opens and capture.head is not None and _is_plural(text, words[head]):
            kind = ""  # `Spiral galaxies` are galaxies, but have no name as `Andromeda` has.
        if kind == "verb":
            forms[head] = self._infinitive(text, words[head])
            pos = "VERB"
        elif kind == "name":
            pos = "PROPN"
        else:
            if forms[0].istitle() or forms[0][1:].islower():
                self._settle_case(text, sentence, capture, forms)
            pos = "NOUN" if kind == "noun" or not forms[head][0].isupper() else "PROPN"
            if pos == "NOUN" and (shown := self.plural_before(text, sentence, first)) is not False:
                tagged = "Number=Plur" in text.morphs[words[head]]
                plural = shown or tagged or text.passes(first + head, self._plural)
                self._make_singular(text, words, forms, head, plural)
        if _PLURAL_ACRONYM.fullmatch(forms[head]):
            forms[head] = forms[head][:-1]
        start, end = text.start, text.end
        lemma = forms[0]
        for at in range(first + 1, last):
            lemma += forms[at - first] if start[at] == end[at - 1] else " " + forms[at - first]
        written = text.texts[text.doc[sentence]][start[first] : end[last - 1]]
        return Term(normalise(lemma) if "_" in lemma else lemma, pos, forms[head], written)

    def cite_title(self, text: Encoded, sentence: int, named: bool) -> Term | None:
        """A title always has a capital, so it says nothing of being a name."""
        written = subject_of(text.titles[text.doc[sentence]] or "")
        if not (words := normalise(written).split()):
            return None
        if not named and " ".join(words)[1:].islower():
            lower = self._written_lower(text, sentence, written)
            if lower is None:
                lower = self._common_title(text, sentence) or self._usually_lower(words[0])
            if lower:
                words[0] = words[0].lower()
        head = words[0 if self._language.head_first else -1]
        return Term(" ".join(words), "NOUN" if words[0].islower() else "PROPN", head, written)

    def _common_title(self, text: Encoded, sentence: int) -> bool:
        """Whether the document opens with its title, and that with a word that is no name."""
        first = text.bounds[bisect_left(text.doc, text.doc[sentence])]
        if first not in text.in_title:
            return False
        if text.passes(first, self._common):
            return True
        # Without a ranked vocabulary, only the tag is left to tell.
        named = text.pos[text.word[first]] == "PROPN" or text.passes(first, self._proper)
        return not (self._language.ranked_vocabulary or named)

    def _infinitive(self, text: Encoded, word: int) -> str:
        infinitive = "VerbForm=Inf" in text.morphs[word]
        verb: str = (text.forms if infinitive else text.lemmas)[word].lower()
        if text.pos[word] != "VERB":
            # A gerund that is tagged as a noun is its own lemma.
            for ending, plain in self._language.gerund_endings:
                if verb.endswith(ending):
                    return verb.removesuffix(ending) + plain
        return verb

    def _make_singular(
        self, text: Encoded, words: list[int], forms: list[str], head: int, plural: bool
    ) -> None:
        def singular(at: int, plural: bool) -> str:
            prefix = (
                forms[at + 1 : at + 2] == ["-"] and f"{forms[at]}-" in self._language.invariable
            )
            if prefix or not forms[at].islower():
                return forms[at]
            return self._singular(forms[at], text.lemmas[words[at]].lower(), plural)

        written = forms[head]
        forms[head] = singular(head, plural)
        # An invariable head's modifiers still show the plural.
        if self._language.modifiers_agree:
            for at, word in enumerate(words):
                if text.pos[word] == "ADP" or forms[at] in self._language.linking_words:
                    # In `navios de guerra britânicos` the adjective can only be the head's.
                    plurals = [w for w in words[at + 1 :] if "Number=Plur" in text.morphs[w]]
                    trailing = plurals == words[-1:] and text.pos[words[-2]] == "NOUN"
                    if trailing and text.pos[words[-1]] == "ADJ" and forms[head] != written:
                        forms[-1] = singular(len(words) - 1, True)
                    break
                plural = "Number=Plur" in text.morphs[word]
                if at != head and (forms[head] != written or (plural and text.pos[word] == "ADJ")):
                    forms[at] = singular(at, plural or text.pos[word] == "ADJ")

    def _settle_case(self, text: Encoded, sentence: int, term: Capture, forms: list[str]) -> None:
        """Lower a first word whose capital only opens a sentence, or marks a title."""
        first, word = term.first, text.word[term.first]
        if forms[0].islower() or text.passes(first, self._proper):
            return
        opens = first == text.bounds[sentence] or (
            first == text.bounds[sentence] + 1 and text.forms[text.word[first - 1]] in _OPENERS
        )
        if term.kind == "noun":
            # In `United States senators` the first word opens a name as well.
            name = text.pos[word] == "PROPN" and len(forms) > 1 and forms[1][0].isupper()
            lower = (opens and not name) or self.head(text, term) == first
        elif not (opens or first in text.in_title) or (forms[1:] and forms[1][0].isupper()):
            lower = False
        else:
            span = slice(text.start[first], text.end[term.last - 1])
            seen = self._written_lower(text, sentence, text.texts[text.doc[sentence]][span])
            if seen is not None:
                lower = seen
            elif any(form[0].isupper() for form in forms[1:]) and self._language.head_first:
                lower = False
            elif (usual := self._usually_lower(forms[0])) is not None:
                lower = usual
            elif "".join(forms[1:]).islower() and self._written_lower(text, sentence, forms[0]):
                lower = True
            else:
                lower = opens and (text.pos[word] != "PROPN" or text.passes(first, self._common))
        if lower:
            forms[0] = forms[0].lower()

    def _written_lower(self, text: Encoded, sentence: int, written: str) -> bool | None:
        """How the document writes these words in the middle of other sentences, if it does."""
        document = text.texts[text.doc[sentence]]
        start, end = text.sentence_span(sentence)
        nearby = f"{document[max(start - _NEARBY, 0) : start]}\n{document[end : end + _NEARBY]}"

        def count(words: str) -> int:
            pieces = nearby.split(" " + words)
            return sum(
                (before[-1:].isalpha() or before[-1:] == ",") and not after[:2].isalpha()
                for before, after in pairwise(pieces)
            )

        lower, upper = count(written[0].lower() + written[1:]), count(written)
        return None if lower == upper else lower > upper

    def _usually_lower(self, word: str) -> bool | None:
        """Which spelling the model's vocabulary holds more frequent, if it tells."""
        if not self._language.ranked_vocabulary:
            return None
        lower, upper = self._rank(word.lower()), self._rank(word)
        if lower is None and upper is None:
            return self._usually_lower(word.split("-")[0]) if "-" in word else None
        return upper is None or (lower is not None and lower < upper)
