"""What a user can ask of the learners. Light to import."""

from typing import NamedTuple

from ontokb.core.errors import OntokbError

LONGEST_PATTERN = 20


class Settings(NamedTuple):
    longest: int = 8
    """The most words in a pattern, definite articles aside."""
    nouns: bool = True
    """Whether a pattern may hold a noun."""
    min_seeds: int = 2
    """How many pairs a pattern must join to be accepted."""
    min_reliability: float = 0.25
    accept: int = 20
    """The most patterns to accept."""
    rounds: int = 3
    """Of bootstrapping."""
    harvest: int = 30
    """How many seeds to take from prototype patterns."""

    def checked(self) -> Settings:
        if not 1 <= self.longest <= LONGEST_PATTERN:
            raise OntokbError(f"a pattern's greatest length must be from 1 to {LONGEST_PATTERN}")
        counts = (self.min_seeds, self.accept, self.rounds, self.harvest)
        if not all(1 <= count < 2**31 for count in counts) or not 0 <= self.min_reliability <= 1:
            raise OntokbError("counts must be 1 or more, and a reliability from 0 to 1")
        return self
