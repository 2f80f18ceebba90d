"""A source, and a choice among the stored triples."""

from typing import Literal, NamedTuple

DEFAULT_THRESHOLD = 0.8
"""Exports and suggestions leave out extracted triples of lower confidence, unless told not to."""


class Source(NamedTuple):
    """One named build or ingested set of triples."""

    name: str
    lang: str
    """A language tag, or `mul` for several."""
    kind: Literal["built", "imported"]
    triples: int = 0
    terms: int = 0
    synsets: int = 0
    documents: int = 0
    tokens: int = 0
    corpus: str | None = None
    """The id of the stored corpus that it was built from."""


class Selection(NamedTuple):
    """Which triples to take. An empty field leaves nothing out."""

    sources: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    langs: tuple[str, ...] = ()
    min_confidence: float = 0.0
