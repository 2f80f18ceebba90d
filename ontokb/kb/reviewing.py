"""Judgements, and what they say of a source."""

from ontokb.kb.base import Base


class Reviewing(Base):
    pass
