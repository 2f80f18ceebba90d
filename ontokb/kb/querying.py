"""Questions to the stored graph."""

from ontokb.kb.base import Base


class Querying(Base):
    pass
