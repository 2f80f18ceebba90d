"""From annotated text to mentions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np
import polars as pl

from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet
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
from ontokb.extract.matcher import Capture, Matcher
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
type _Span = tuple[int, int]


class Extractor:
    """Runs a grammar. It gets quicker as it goes, so keep one for all the shards."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self.grammar = grammar
        self._citer = Citer(grammar, lexicon)
        noun = p.Atom("pos", frozenset({"NOUN", "PROPN"}))
        self._any_term = p.role("term", grammar.definitions.get("term", noun))
        patterns = [statement.pattern for statement in grammar.statements]
        self._alphabet = Alphabet([*patterns, self._any_term, *self._citer.tests], lexicon)
        self._matcher = Matcher(self._alphabet)
        self._covers = cache(Rule.covers)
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
            for match in self._matcher.matches(
                rule.pattern, text.sentences, text.cued(rule.pattern)
            ):
                if candidates := proposed(rule, match):
                    found[match.sentence] += candidates
        self._apply_vetoes(text, found)
        self._apply_refusals(text, [*candidates for candidates in found.values()])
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
        among = np.fromiter(range(len(text.doc)) if sentences is None else sentences, np.int32)
        matches = self._matcher.matches(self._any_term, text.sentences, among)
        found = [(match.sentence, capture) for match in matches for capture in match.captures]
        refusals = self._refusals(text, (capture for _, capture in found))
        rows = [
            (sentence, capture.first, capture.last, *self._citer.cite(text, sentence, capture)[:2])
            for sentence, capture in found
            if all(refusal.limits for refusal in refusals.get(capture[2:4], ()))
        ]
        return pl.DataFrame(rows, TERMS, orient="row")

    def _encoded(self, shard: Shard) -> Encoded:
        if self._last is None or self._last.shard is not shard:
            self._last = Encoded(shard, self._alphabet)
        return self._last

    def _apply_vetoes(self, text: Encoded, found: dict[int, list[Candidate]]) -> None:
        proposing = np.zeros(len(text.doc), bool)
        proposing[list(found)] = True
        for veto in self.grammar.of_kind("veto"):
            cued = text.cued(veto.pattern)
            for match in self._matcher.matches(veto.pattern, text.sentences, cued[proposing[cued]]):
                marked = [capture for capture in match.captures if capture.role == "scope"]
                scopes = marked or [Capture("scope", "", match.first, match.last, None)]
                for candidate, scope in product(found[match.sentence], scopes):
                    for side, term in zip(_SIDES, candidate.captures, strict=True):
                        if overlap(scope, term):
                            self._guard(candidate, veto, side)

    def _apply_refusals(self, text: Encoded, candidates: list[Candidate]) -> None:
        refusals = self._refusals(text, (*each.captures for each in candidates))
        for candidate in candidates:
            for side, term in zip(_SIDES, candidate.captures, strict=True):
                for refusal in refusals.get(term[2:4], ()):
                    self._guard(candidate, refusal, side)

    def _refusals(self, text: Encoded, terms: Iterable[Capture]) -> dict[_Span, list[Rule]]:
        """The refusals that match in each term, by its place."""
        spans = list({term[2:4] for term in terms if term is not THE_TITLE})
        apart, every = text.as_sentences(spans), np.arange(len(spans), dtype=np.int32)
        matching = defaultdict(list)
        for refusal in self.grammar.of_kind("refuse"):
            for match in self._matcher.matches(refusal.pattern, apart, every):
                matching[spans[match.sentence]].append(refusal)
        return matching

    def _guard(self, candidate: Candidate, guard: Rule, side: str) -> None:
        if not candidate.dropped and self._covers(guard, candidate.rule, candidate.relation, side):
            verb = "vetoed" if guard.kind == "veto" else "refused"
            candidate.dropped, candidate.guard = f"its {side} is {verb} by {guard.id}", guard

    def _cite(self, text: Encoded, sentence: int, candidates: list[Candidate]) -> None:
        """Give each candidate its terms."""
        # What is said to be a city or a film has a name, in every triple of the sentence.
        named = {
            hyponym[2:4]
            for hypernym, hyponym in (c.captures for c in candidates if c.relation == "HYPERNYM_OF")
            if hypernym is not THE_TITLE and self._citer.names_its_members(text, hypernym)
        }
        cited: dict[Capture, Term | None] = {}
        for candidate in candidates:
            for term in candidate.captures:
                if term is THE_TITLE:
                    cited[term] = self._citer.cite_title(text, sentence, term[2:4] in named)
                elif term not in cited:
                    name = term[2:4] in named and text.forms[text.word[term.first]][0].isupper()
                    cited[term] = self._citer.cite(
                        text, sentence, term._replace(kind="name") if name else term
                    )
            subject, object_ = cited[candidate.captures[0]], cited[candidate.captures[1]]
            if subject and object_:
                candidate.terms = subject, object_
                candidate.dropped = candidate.dropped or fault(candidate.rule, subject, object_)
            else:
                candidate.dropped = "the document has no title"
