"""Scored lexical ontologies from Portuguese, Italian and English text."""

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.sources import Page, Selection, Source
from ontokb.graph.edges import Edge, Term
from ontokb.kb import KnowledgeBase
from ontokb.kb.reviewing import Judgement, Sampling
from ontokb.kb.scoring import Counting, Wiki

__all__ = [
    "Counting",
    "Document",
    "Edge",
    "Judgement",
    "KnowledgeBase",
    "OntokbError",
    "Page",
    "Progress",
    "Sampling",
    "Selection",
    "Source",
    "Term",
    "Wiki",
]
