"""Finding terms by how they begin, or by a near miss."""

import re
import unicodedata
from typing import NamedTuple

from ontokb.core.sources import Selection
from ontokb.core.terms import normalise
from ontokb.graph.statements import statements
from ontokb.graph.store import View

MARKS = "[\u0300-\u036f]"


class Hit(NamedTuple):
    lemma: str
    lang: str
    degree: int
    """How many of the chosen edges it has."""


def folded(text: str) -> str:
    """Without accents or capitals."""
    return re.sub(MARKS, "", unicodedata.normalize("NFD", normalise(text))).lower()
