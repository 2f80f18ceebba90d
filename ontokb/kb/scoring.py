"""Metrics and confidence for stored sources."""

from ontokb.kb.base import Base


class Scoring(Base):
    pass
