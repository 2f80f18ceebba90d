"""Patterns and relations from seed pairs."""

from ontokb.kb.base import Base


class Learning(Base):
    pass
