"""A source, and a choice among the stored triples."""

import unicodedata
from typing import Literal, NamedTuple

from ontokb.core.errors import OntokbError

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


class Page(NamedTuple):
    """Which part of a long list to take."""

    limit: int = 20
    offset: int = 0

    def checked(self) -> Page:
        if not all(0 <= number < 2**31 for number in self):
            raise OntokbError("a limit or an offset must be between 0 and 2,147,483,647")
        return self


def source_name(name: str) -> str:
    """A name as it is stored. Any text will do, since no file is named after it."""
    unfit = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    if unfit or not name.strip() or len(name) > 200:
        raise OntokbError(f"{name[:40]!r} cannot name a source: use one line of 1-200 characters")
    return unicodedata.normalize("NFC", name)
