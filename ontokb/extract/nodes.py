"""A pattern written out as the nodes of a nondeterministic automaton (Thompson 1968).

Sets of nodes are the bits of an integer. A node that takes a token, or looks ahead, leads to the
node just below it, so that one shift moves a whole set.
"""

from collections import defaultdict
from typing import NamedTuple

from ontokb.extract import patterns as p


class Note(NamedTuple):
    """What a match remembers on passing a node: a term's `open`, `head` or `close`."""

    what: str
    role: str = ""
    kind: p.TermKind = ""


class Look(NamedTuple):
    """The nodes that may be passed if, or unless, the pattern that begins at `start` matches."""

    start: int
    if_found: int
    unless_found: int


class Nodes:
    def __init__(self, pattern: p.Pattern) -> None:
        self.targets: list[tuple[int, ...] | None] = []
        """Where each node may go without a token, best first; None if it takes a token."""
        self.notes: dict[int, Note] = {}
        self.takers: dict[p.Test, int] = defaultdict(int)
        self.ends: list[int] = []
        self.sources: dict[int, list[int]] = defaultdict(list)
        """The nodes that lead to each with no token and no condition."""
        self._looks: dict[p.Pattern, Look] = {}
        self.start = self._write_whole(pattern)
        self.looks = list(self._looks.values())
        """A look comes after those inside it."""

    def _add(self, targets: tuple[int, ...] | None, note: Note | None = None) -> int:
        self.targets.append(None)
        return self._link(len(self.targets) - 1, targets, note)

    def _link(self, node: int, targets: tuple[int, ...] | None, note: Note | None = None) -> int:
        self.targets[node] = targets
        for target in targets or ():
            self.sources[target].append(node)
        if note:
            self.notes[node] = note
        return node

    def _add_above(self, then: int) -> int:
        if then != len(self.targets) - 1:
            self._add((then,))
        return self._add(None)

    def _write_whole(self, pattern: p.Pattern) -> int:
        self.ends.append(self._add(()))
        return self._write(pattern, self.ends[-1], "")

    def _write(self, pattern: p.Pattern, then: int, role: str) -> int:
        """Add nodes that match the pattern and go on to `then`; return the first."""
        if not isinstance(pattern, p.Compound):
            node = self._add_above(then)
            self.takers[pattern] |= 1 << node
            return node
        item = pattern.items[0]
        match pattern:
            case p.Sequence():
                for item in reversed(pattern.items):
                    then = self._write(item, then, role)
                return then
            case p.Choice():
                return self._add(tuple([self._write(each, then, role) for each in pattern.items]))
            case p.Repeat():
                return self._write_repeat(pattern, then, role)
            case p.Ahead():
                return self._write_look(pattern, then)
            case p.Role():
                return self._write(item, then, pattern.name)
            case p.Bracket() if role:
                close = self._add((then,), Note("close", role, pattern.kind))
                return self._add((self._write(item, close, ""),), Note("open"))
            case p.Head():
                return self._add((self._write(item, then, role),), Note("head"))
        return self._write(item, then, role)

    def _write_look(self, ahead: p.Ahead, then: int) -> int:
        item = ahead.items[0]
        start, if_found, unless_found = self._looks.get(item) or (self._write_whole(item), 0, 0)
        node = self._add_above(then)
        self.targets[node] = (node - 1,)
        wanted, unwanted = ahead.wanted << node, (not ahead.wanted) << node
        self._looks[item] = Look(start, if_found | wanted, unless_found | unwanted)
        return node

    def _write_repeat(self, repeat: p.Repeat, then: int, role: str) -> int:
        def fork(more: int) -> tuple[int, int]:
            return (then, more) if repeat.lazy else (more, then)

        item, node, copies = repeat.items[0], then, repeat.least
        if repeat.most is None:
            node = self._add(None)
            body = self._write(item, node, role)
            self._link(node, fork(body))
            if copies:
                node, copies = body, copies - 1
        else:
            for _ in range(repeat.most - repeat.least):
                node = self._add(fork(self._write(item, node, role)))
        for _ in range(copies):
            node = self._write(item, node, role)
        return node
