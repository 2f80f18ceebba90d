"""What a grammar's expressions mean: tests of one token, and patterns over several."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

PARTS_OF_SPEECH = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
FLAGS = ("TOKEN", "^", "$", "LEAD", "SECOND", "TITLE", "JOINER", "UNKNOWN")
"""What is known of a token besides its tags. A sentence's two ends count as tokens."""

TermKind = Literal["", "name", "noun", "verb"]


class Atom(NamedTuple):
    """True of a token whose `field` is one of `values`."""

    field: Literal["form", "lemma", "pos", "feature", "regex", "top", "flag"]
    values: frozenset[str]


class Logic(NamedTuple):
    """True of a token that passes all, any or none of `tests`."""

    how: Literal["all", "any", "none"]
    tests: frozenset[Atom | Logic]


Test = Atom | Logic


@dataclass(eq=False)
class Compound:
    """A pattern made of others. Definitions share them, so they compare by identity."""

    items: tuple[Pattern, ...]
    size: int = field(init=False)
    optional: bool = field(init=False)
    """Whether it can match no token at all."""

    def __post_init__(self) -> None:
        self.size = 1 + sum(item.size if isinstance(item, Compound) else 1 for item in self.items)
        self.optional = all(map(is_optional, self.items))


class Sequence(Compound):
    pass


class Choice(Compound):
    """The first item that lets the whole pattern match."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.optional = any(map(is_optional, self.items))


@dataclass(eq=False)
class Repeat(Compound):
    least: int
    most: int | None
    lazy: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.size *= self.most or self.least + 1
        self.optional |= not self.least


@dataclass(eq=False)
class Ahead(Compound):
    """Looks at what follows, and takes no token."""

    wanted: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        self.optional = True


@dataclass(eq=False)
class Role(Compound):
    """Names the terms inside it."""

    name: str


@dataclass(eq=False)
class Bracket(Compound):
    """Marks where a term starts and ends."""

    kind: TermKind


class Head(Compound):
    """Marks a term's head."""


Pattern = Test | Compound


def flag(name: str) -> Atom:
    return Atom("flag", frozenset({name}))


def is_optional(pattern: Pattern) -> bool:
    return isinstance(pattern, Compound) and pattern.optional


def sequence(items: Iterable[Pattern]) -> Pattern:
    first, *rest = items
    return Sequence((first, *rest)) if rest else first


def choice(options: Iterable[Pattern]) -> Pattern:
    """Neighbouring one-token options become one test, which keeps automata small."""
    merged: list[Pattern] = []
    for compound, run in groupby(options, lambda option: isinstance(option, Compound)):
        if compound:
            merged += run
        else:
            tests = frozenset(test for test in run if not isinstance(test, Compound))
            merged += [Logic("any", tests)] if len(tests) > 1 else tests
    return Choice(tuple(merged)) if len(merged) > 1 else merged[0]


def role(name: str, item: Pattern) -> Role:
    """With no brackets inside, all that a role matches is one term."""
    marked = any(isinstance(part, Bracket) for part in parts(item))
    return Role((item if marked else Bracket((item,), ""),), name)


def parts(*patterns: Pattern) -> list[Pattern]:
    """The patterns and all that they are made of, each once."""
    found = dict.fromkeys(patterns)
    pending = list(found)
    while pending:
        if isinstance(pattern := pending.pop(), Compound):
            for item in pattern.items:
                if item not in found:
                    found[item] = None
                    pending.append(item)
    return list(found)
