"""One spelling for each term, so that the same word is the same node whatever its source."""

import re
import unicodedata
from functools import lru_cache

lazy import polars as pl

LONGEST_TERM = 500
"""In characters. Neo4j's index refuses keys of about 8 kB."""

_INVISIBLE = "[\u00ad\u200b\u2060\ufeff]"
_APOSTROPHES = "[’ʼ]"
_SPACES = r"[\s_]+"


def normalise(term: str) -> str:
    """NFC, with straight apostrophes, no invisible marks, and one space for spaces or `_`."""
    term = re.sub(_APOSTROPHES, "'", re.sub(_INVISIBLE, "", term))
    return unicodedata.normalize("NFC", re.sub(_SPACES, " ", term).strip())


def normalised(terms: pl.Expr) -> pl.Expr:
    """`normalise` for a column."""
    terms = terms.str.replace_all(_INVISIBLE, "").str.replace_all(_APOSTROPHES, "'")
    return terms.str.replace_all(_SPACES, " ").str.strip_chars().str.normalize("NFC")


@lru_cache(1024)
def folded(name: str) -> str:
    """The letters and digits of a relation's or column's name, with no case and no accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()
