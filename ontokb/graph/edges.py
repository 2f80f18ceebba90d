"""One edge, for people and programs that look at a few."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ontokb.core.properties import PROPERTIES


class Term(NamedTuple):
    lemma: str
    lang: str


class Edge(NamedTuple):
    subject: Term
    relation: str
    object: Term
    source: str
    confidence: float
    properties: dict[str, Any]
    """The others that it has: its example `sentence`, its `reasons`, its metrics and so on."""
    rejected: bool = False
    """Whether its reviewers judged it wrong."""

    @classmethod
    def of(cls, subject: Term, other: Term, stored: Mapping[str, Any]) -> Edge:
        """From an edge in a query's result."""
        kept = {name: stored[name] for name in PROPERTIES if stored.get(name) is not None}
        confidence = float(kept.pop("confidence", 1.0))
        return cls(subject, stored["type"], other, stored["source"], confidence, kept)

    @property
    def triple(self) -> tuple[str, str, str, str, str]:
        """Its subject's language, subject, relation, object's language and object."""
        subject, target = self.subject, self.object
        return subject.lang, subject.lemma, self.relation, target.lang, target.lemma

    def other_than(self, term: Term) -> Term:
        return self.object if self.subject == term else self.subject

    def record(self) -> dict[str, Any]:
        """Flat, with the names that exports use."""
        return {
            "subject": self.subject.lemma,
            "relation": self.relation,
            "object": self.object.lemma,
            "subject_lang": self.subject.lang,
            "object_lang": self.object.lang,
            "source": self.source,
            "confidence": self.confidence,
            **self.properties,
            "rejected": self.rejected,
        }


def term_pattern(record: Mapping[str, Any]) -> re.Pattern[str]:
    """Finds an edge's two terms in its sentence, as one group."""
    words = (record.get(f"{side}_text") or record[side] for side in ("subject", "object"))
    spaced = (r"\s+".join(map(re.escape, word.split())) for word in words)
    return re.compile(rf"(?i)(?<!\w)({'|'.join(sorted(spaced, key=len, reverse=True))})(?!\w)")
