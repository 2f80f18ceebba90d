"""One source against another."""

from ontokb.kb.base import Base


class Comparing(Base):
    pass
