"""The triples that a sentence's matches propose, and the reasons to drop some."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import combinations, product

from ontokb.core.terms import LONGEST_TERM
from ontokb.extract.citation import Term
from ontokb.extract.matcher import Capture, Match
from ontokb.extract.rules import TITLE, Rule, Triple

THE_TITLE = Capture(TITLE, "", -2, -1, None)
"""Stands for a document's title, which is in no sentence."""


@dataclass(slots=True)
class Candidate:
    rule: Rule
    relation: str
    captures: tuple[Capture, Capture]
    extent: int
    """How many tokens lie between its match's first term and its last."""
    terms: tuple[Term, Term] | None = None
    dropped: str | None = None
    """Why it is no mention."""
    guard: Rule | None = None
    """The veto or refusal that dropped it."""

    @property
    def triple(self) -> Triple:
        assert self.terms
        return Triple(self.terms[0].lemma, self.relation, self.terms[1].lemma)


def proposed(rule: Rule, match: Match) -> list[Candidate]:
    """One candidate for each pair of terms."""
    roles = {TITLE: [THE_TITLE]}
    for capture in match.captures:
        roles.setdefault(capture.role, []).append(capture)
    candidates = []
    for subject, relation, object_ in rule.gives:
        subjects, objects = roles.get(subject, ()), roles.get(object_, ())
        for pair in combinations(subjects, 2) if subject == object_ else product(subjects, objects):
            extent = match.captures[-1].last - match.captures[0].first
            candidates.append(Candidate(rule, relation, pair, extent))
    return candidates


def overlap(a: Capture, b: Capture) -> bool:
    return a.first < b.last and b.first < a.last


def fault(rule: Rule, subject: Term, object_: Term) -> str | None:
    """What is wrong with a pair of terms that no pattern can see."""
    if subject.lemma.lower() == object_.lemma.lower():
        return "it pairs a term with itself"
    for term in (subject, object_):
        if not any(map(str.isalpha, term.lemma)):
            return "a term has no letters"
        if len(term.lemma) > LONGEST_TERM:
            return "a term is too long"
    if rule.abbreviates and not _abbreviates(*sorted((subject.lemma, object_.lemma), key=len)):
        return "neither term abbreviates the other"
    return None


def _abbreviates(short: str, long: str) -> bool:
    """Both start alike, and the short one's letters come in order (Schwartz and Hearst 2003)."""
    wanted, letters = (
        [c for c in unicodedata.normalize("NFD", term.lower()) if c.isalnum()]
        for term in (re.sub(r"(?<=[A-Z])s$", "", short), long)
    )
    rest = iter(letters)
    return wanted[0] == letters[0] and all(letter in rest for letter in wanted)


def _compete(one: Rule, other: Rule) -> bool:
    """A learned relation is a user's further reading of the words, and no rival to the others."""
    if one.learned != other.learned:
        return not set(one.relations).isdisjoint(other.relations)
    return one is not other


def keep_most_complete(candidates: list[Candidate]) -> None:
    """Where two rules read the same two places, the wider match wins, then the more reliable."""
    kept: dict[Rule, list[Candidate]] = {}
    stated: set[Triple] = set()
    standing = (candidate for candidate in candidates if not candidate.dropped)
    for candidate in sorted(standing, key=lambda c: (-c.extent, -c.rule.reliability)):
        a, b = candidate.captures
        rivals = (*rs for rule, rs in kept.items() if _compete(rule, candidate.rule))
        for rival in rivals:
            x, y = rival.captures
            if (overlap(a, x) and overlap(b, y)) or (overlap(a, y) and overlap(b, x)):
                candidate.dropped = f"{rival.rule.id} reads the same words more completely"
                break
        else:
            if (triple := candidate.triple) in stated:
                candidate.dropped = "the sentence has already given it"
            else:
                stated.add(triple)
                kept.setdefault(candidate.rule, []).append(candidate)
