"""Patterns compiled to finite-state automata (Thompson 1968), and their matches."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ontokb.extract import machine as m
from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet

_WORTH_COMPILING = 500
"""In tokens. For fewer, running the loop as Python is quicker than loading Numba."""

type _Code = tuple[tuple[int, int], ...]


class Capture(NamedTuple):
    """A term's tokens, from `first` up to `last`."""

    role: str
    kind: p.TermKind
    first: int
    last: int
    head: int | None


class Match(NamedTuple):
    sentence: int
    first: int
    last: int
    captures: list[Capture]


class Sentences(NamedTuple):
    """Symbols, in which each sentence has one more at either end; and where each sentence opens."""

    symbols: m.Table
    openings: m.Table


class Matcher:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._roles: dict[tuple[str, p.TermKind], int] = {}
        self._automaton, self._code = cache(self._automaton_of), cache(self._code_of)
        self._tried, self._stamp = np.zeros(0, np.int64), 0
        self._path, self._found = np.empty((64, 3), np.int32), np.empty((64, 5), np.int32)

    def matches(self, pattern: p.Pattern, text: Sentences, among: m.Table) -> list[Match]:
        """Each sentence's matches from left to right. Places count tokens, and not ends."""
        if not len(among):
            return []
        rows = self._rows(self._automaton(pattern), text, among)
        rows[:, 2:] -= 2 * rows[:, :1] + 1
        roles = list(self._roles)
        matches: list[Match] = []
        for sentence, role, first, last, head in rows.tolist():
            if role == m.WHOLE:
                matches.append(Match(sentence, first, last, captures := []))
            elif first < last:
                head = head if first <= head < last else None
                name, kind = roles[role]
                captures.append(Capture(name, kind, first, last, head))
        return matches

    def _rows(self, code: m.Table, text: Sentences, among: m.Table) -> m.Table:
        spans = np.stack([among, text.openings[among], text.openings[among + 1]], 1, dtype=np.int32)
        lengths = spans[:, 2] - spans[:, 1]
        if len(self._tried) < (needed := int(code[-1, 2]) * (int(lengths.max()) + 1)):
            self._tried = np.zeros(needed, np.int64)
        search = m.search.for_input(large=lengths.sum() > _WORTH_COMPILING)
        while True:
            scratch = (self._tried, self._path, self._found)
            count = search(code, self._alphabet.table, text.symbols, spans, scratch, self._stamp)
            self._stamp += len(among)
            if count != m.NO_ROOM:
                return self._found[:count].copy()
            self._path, self._found = (np.tile(table, (4, 1)) for table in scratch[1:])

    def _automaton_of(self, pattern: p.Pattern) -> m.Table:
        code = np.array([*self._code(pattern, ""), (m.END, 0)], np.int32)
        is_fork = np.isin(code[:, 0], (m.FORK, m.LAZY_FORK))
        return np.column_stack([code, np.cumsum(is_fork, dtype=np.int32) - is_fork])

    def _code_of(self, pattern: p.Pattern, role: str | None) -> _Code:
        """Terms take the `role`, if any. It is None in a look ahead, where nothing is noted."""
        if not isinstance(pattern, p.Compound):
            return ((m.TEST, self._alphabet.columns[pattern]),)
        item = pattern.items[0]
        match pattern:
            case p.Sequence():
                return sum((self._code(each, role) for each in pattern.items), ())
            case p.Choice():
                *options, code = (self._code(each, role) for each in pattern.items)
                for option in reversed(options):
                    code = ((m.FORK, len(option) + 2), *option, (m.JUMP, len(code) + 1), *code)
                return code
            case p.Repeat():
                return _repeated(self._code(item, role), pattern)
            case p.Ahead():
                code = (*self._code(item, None), (m.END, 0))
                return ((m.BEFORE if pattern.wanted else m.NOT_BEFORE, len(code) + 1), *code)
            case p.Role() if role is not None:
                return self._code(item, pattern.name)
            case p.Bracket() if role:
                number = self._roles.setdefault((role, pattern.kind), len(self._roles))
                return ((m.OPEN, number), *self._code(item, ""), (m.CLOSE, 0))
            case p.Head() if role is not None:
                return ((m.HEAD, 0), *self._code(item, role))
        return self._code(item, role)


def _repeated(body: _Code, repeat: p.Repeat) -> _Code:
    enter, again = (m.LAZY_FORK, m.FORK) if repeat.lazy else (m.FORK, m.LAZY_FORK)
    if repeat.most is None:
        loop = (*body, (again, -len(body)))
        return body * (repeat.least - 1) + loop if repeat.least else ((enter, len(loop) + 1), *loop)
    extras = range(repeat.most - repeat.least, 0, -1)
    return body * repeat.least + tuple(
        step for left in extras for step in ((enter, left * (len(body) + 1)), *body)
    )
