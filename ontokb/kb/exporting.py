"""Files and SPARQL from the stored graph."""

from ontokb.kb.base import Base


class Exporting(Base):
    pass
