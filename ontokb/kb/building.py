"""Text to a scored source."""

from ontokb.kb.base import Base


class Building(Base):
    pass
