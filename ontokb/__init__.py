"""Scored lexical ontologies from Portuguese, Italian and English text."""

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.sources import Selection, Source
from ontokb.kb import KnowledgeBase

__all__ = ["Document", "KnowledgeBase", "OntokbError", "Progress", "Selection", "Source"]
