"""Triple files to a source."""

from ontokb.kb.base import Base


class Ingesting(Base):
    pass
