"""Scored lexical ontologies from Portuguese, Italian and English text."""

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.sources import Page, Selection, Source
from ontokb.graph.edges import Edge, Term
from ontokb.kb import KnowledgeBase
from ontokb.kb.learning import Material
from ontokb.kb.reviewing import Judgement, Sampling
from ontokb.kb.scoring import Counting, Wiki
from ontokb.learn.settings import Settings

__all__ = [
    "Counting",
    "Document",
    "Edge",
    "Judgement",
    "KnowledgeBase",
    "Material",
    "OntokbError",
    "Page",
    "Progress",
    "Sampling",
    "Selection",
    "Settings",
    "Source",
    "Term",
    "Wiki",
]
