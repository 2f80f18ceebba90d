"""From annotated text to mentions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import polars as pl

from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet
from ontokb.extract.automaton import Automaton, Capture
from ontokb.extract.candidates import (
    THE_TITLE,
    Candidate,
    fault,
    keep_most_complete,
    overlap,
    proposed,
)
from ontokb.extract.citation import Citer, Term
from ontokb.extract.encoded import Encoded
from ontokb.extract.grammar import Grammar
from ontokb.extract.mentions import MENTIONS
from ontokb.extract.multiword import count_phrases
from ontokb.extract.rules import Rule
from ontokb.text.lexicon import Lexicon
from ontokb.text.shard import Shard

TERMS = pl.Schema(
    dict.fromkeys(("sentence", "first", "last"), pl.Int32())
    | dict.fromkeys(("term", "pos"), pl.String())
)
_SIDES = ("subject", "object")


class Extractor:
    """Runs a grammar. It gets quicker as it goes, so keep one for all the shards."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self.grammar, self._lexicon = grammar, lexicon
        named, proper = grammar.test("named_class"), grammar.test("proper_word")
        self._any_term = p.Role((grammar.definitions.get("term", named),), "term")
        patterns = [statement.pattern for statement in grammar.statements]
        self._alphabet = alphabet = Alphabet([*patterns, self._any_term, named, proper])
        self._named_class = alphabet.mask([named])
        self._citer = Citer(grammar, alphabet, lexicon)
        self._automaton = cache(lambda pattern: Automaton(pattern, alphabet))
        self._vetoes, self._refusals = grammar.of_kind("veto"), grammar.of_kind("refuse")
        self._guards = cache(self._guards_of)
        self._refusal = lru_cache(maxsize=2**16)(self._refusal_of)
        self._last: Encoded | None = None

    def mentions(self, shard: Shard) -> pl.DataFrame:
        """`MENTIONS`, in the order of the text. A document's depend on no other document."""
        text = self._encoded(shard)
        rows = []
        for sentence, candidates in self.candidates(shard).items():
            doc = text.doc[sentence]
            start, end = text.sentence_span(sentence)
            place = (text.texts[doc][start:end], start, end, shard.lang)
            for candidate in candidates:
                if candidate.terms and not candidate.dropped:
                    rule, (subject, object_) = candidate.rule, candidate.terms
                    stated = (text.ids[doc], subject[0], candidate.relation, object_[0], rule.id)
                    method = ("learned" if rule.learned else "pattern", rule.reliability)
                    rows.append(stated + place + method + subject[1:] + object_[1:])
        return pl.DataFrame(rows, MENTIONS, orient="row")

    def candidates(self, shard: Shard) -> dict[int, list[Candidate]]:
        """What the rules propose for each sentence, the dropped candidates too."""
        text = self._encoded(shard)
        found: dict[int, list[Candidate]] = defaultdict(list)
        for rule in self.grammar.rules:
            for sentence in self._sentences(text, rule.pattern, text.cued(rule.pattern)):
                for match in self._automaton(rule.pattern).matches(text.backwards[sentence]):
                    found[sentence] += proposed(rule, match, text.bounds[sentence] - 1)
        for veto in self._vetoes:
            cued = filter(found.__contains__, text.cued(veto.pattern))
            for sentence in self._sentences(text, veto.pattern, cued):
                self._apply_veto(veto, text, sentence, found[sentence])
        for sentence, candidates in found.items():
            self._cite(text, sentence, candidates)
            if len(candidates) > 1:
                keep_most_complete(candidates)
        return dict(sorted(found.items()))

    def phrases(self, shard: Shard) -> pl.DataFrame:
        """The shard's multiword noun phrases, counted, in the schema `multiword.PHRASES`."""
        return count_phrases(self._encoded(shard), self.grammar.of_kind("phrase"), self._citer)

    def terms(self, shard: Shard, sentences: Iterable[int] | None = None) -> pl.DataFrame:
        """`TERMS`: what the grammar's definition `term` matches, in some sentences or in all."""
        text = self._encoded(shard)
        rule = Rule("rule", "term", self.grammar.statements[0].file, 0, self._any_term)
        rows = []
        for sentence in range(len(text.doc)) if sentences is None else sentences:
            offset = text.bounds[sentence] - 1
            for match in self._automaton(self._any_term).matches(text.backwards[sentence]):
                for capture in (capture.moved(offset) for capture in match.captures):
                    if not self._refused(text, capture, self._guards(rule, "", "")):
                        term = self._citer.cite(text, sentence, capture)
                        rows.append((sentence, capture.first, capture.last, term.lemma, term.pos))
        return pl.DataFrame(rows, TERMS, orient="row")

    def _encoded(self, shard: Shard) -> Encoded:
        if self._last is None or self._last.shard is not shard:
            self._last = Encoded(shard, self._alphabet, self._lexicon)
        return self._last

    def _sentences(self, text: Encoded, pattern: p.Pattern, cued: Iterable[int]) -> list[int]:
        """Those in which the pattern matches. With no cue, it is not even compiled."""
        if not (cued := list(cued)):
            return []
        return self._automaton(pattern).search(text.backwards, cued)

    def _apply_veto(
        self, veto: Rule, text: Encoded, sentence: int, candidates: list[Candidate]
    ) -> None:
        for match in self._automaton(veto.pattern).matches(text.backwards[sentence]):
            marked = [capture for capture in match.captures if capture.role == "scope"]
            for scope in marked or [Capture("scope", "", match.first, match.last, None)]:
                scope = scope.moved(text.bounds[sentence] - 1)
                for candidate in candidates:
                    if not candidate.dropped and any(
                        overlap(scope, capture)
                        and veto.covers(candidate.rule, candidate.relation, side)
                        for side, capture in zip(_SIDES, candidate.captures, strict=True)
                    ):
                        candidate.dropped, candidate.guard = f"vetoed by {veto.id}", veto

    def _cite(self, text: Encoded, sentence: int, candidates: list[Candidate]) -> None:
        """Give each candidate its terms, or a reason to drop it."""
        # What is said to be a city or a film has a name, in every triple of the sentence.
        named = {
            c.captures[1][2:4]
            for c in candidates
            if c.relation == "HYPERNYM_OF" and self._names_its_members(text, c.captures[0])
        }
        cited: dict[tuple[object, ...], Term | None] = {}

        def cite(capture: Capture) -> Term | None:
            if (key := capture[1:]) not in cited:
                is_name = capture[2:4] in named
                if capture is THE_TITLE:
                    cited[key] = self._citer.cite_title(text, sentence, is_name)
                else:
                    if is_name and text.forms[text.word[capture.first]][0].isupper():
                        capture = capture._replace(kind="name")
                    cited[key] = self._citer.cite(text, sentence, capture)
            return cited[key]

        for candidate in candidates:
            subject, object_ = map(cite, candidate.captures)
            if subject is None or object_ is None:
                candidate.dropped = "the document has no title"
                continue
            candidate.terms = subject, object_
            for side, capture in zip(_SIDES, candidate.captures, strict=True):
                guards = self._guards(candidate.rule, candidate.relation, side)
                if not candidate.dropped and (refusal := self._refused(text, capture, guards)):
                    candidate.dropped = f"its {side} is refused by {refusal.id}"
                    candidate.guard = refusal
            candidate.dropped = candidate.dropped or fault(subject, object_)

    def _names_its_members(self, text: Encoded, hypernym: Capture) -> bool:
        if hypernym is THE_TITLE:
            return False
        symbol = text.symbol[self._citer.head(text, hypernym)]
        return bool(self._alphabet.passed[symbol] & self._named_class)

    def _guards_of(self, rule: Rule, relation: str, side: str) -> tuple[Rule, ...]:
        return tuple(refusal for refusal in self._refusals if refusal.covers(rule, relation, side))

    def _refused(self, text: Encoded, term: Capture, guards: tuple[Rule, ...]) -> Rule | None:
        if term is THE_TITLE:
            return None
        return self._refusal(
            (text.opening, *text.symbol[term.first : term.last], text.closing), guards
        )

    def _refusal_of(self, symbols: tuple[int, ...], guards: tuple[Rule, ...]) -> Rule | None:
        term = [list(reversed(symbols))]
        return next((g for g in guards if self._automaton(g.pattern).search(term, [0])), None)
