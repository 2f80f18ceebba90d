"""The matcher: a finite-state automaton whose time is linear in the sentence.

A backward pass finds, at each token, the nodes from which the rest of the pattern can match. It is
a deterministic automaton built as the text needs it, so most tokens cost one dictionary look-up.
A forward pass then follows the preferred live branch, never backing up, and notes the terms.
This is Frisch and Cardelli's greedy matching (2004); looking ahead is free in a backward pass.
"""

from collections.abc import Iterator
from functools import reduce
from graphlib import TopologicalSorter
from itertools import accumulate
from operator import getitem
from typing import NamedTuple

from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet

_MOST_STATES = 20_000
"""An automaton forgets its states beyond this many, which bounds its memory."""


class Capture(NamedTuple):
    """A term's tokens, from `first` up to `last`."""

    role: str
    kind: p.TermKind
    first: int
    last: int
    head: int | None

    def moved(self, offset: int) -> "Capture":
        role, kind, first, last, head = self
        return Capture(role, kind, first + offset, last + offset, head and head + offset)


class Match(NamedTuple):
    first: int
    last: int
    captures: list[Capture]


class _Step(NamedTuple):
    """A node that takes no token: where it may go, best first, and what it notes."""

    targets: tuple[int, ...]
    action: str = ""
    role: str = ""
    kind: p.TermKind = ""


class _State(dict[int, "_State"]):
    """The live nodes, as bits. Maps the previous token's symbol to the state before it."""

    __slots__ = ("automaton", "found", "live", "starts")

    def __init__(self, automaton: "Automaton", live: int, found: bool) -> None:
        self.automaton, self.live = automaton, live
        self.starts = bool(live >> automaton.start & 1)
        self.found = found or self.starts

    def __missing__(self, symbol: int) -> "_State":
        state = self[symbol] = self.automaton.before(self, symbol)
        return state


class Automaton:
    """Matches one pattern against sentences written in an alphabet's symbols."""

    def __init__(self, pattern: p.Pattern, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        # A node that takes a token is None here, and leads to the node just below it.
        self._nodes: list[_Step | None] = []
        self._takers: dict[p.Test, int] = {}
        self._looks: dict[int, tuple[int, bool]] = {}
        self._looked_for: dict[p.Pattern, int] = {}
        self.start = self._compile(pattern, self._add(_Step(())), "")
        self._close()
        self._tests = alphabet.mask(self._takers)
        self._by_test = {alphabet.mask([test]): nodes for test, nodes in self._takers.items()}
        self._by_tests: dict[int, int] = {}
        self._by_symbol: dict[int, int] = {}
        self._states: dict[tuple[int, bool], _State] = {}
        self._end = self._state(0, False)

    def found_in(self, backwards: list[int]) -> bool:
        """Whether the pattern matches anywhere in a sentence, given last symbol first."""
        if len(self._states) > _MOST_STATES:
            for state in self._states.values():
                state.clear()
            self._states = {(0, False): self._end}
        return reduce(getitem, backwards, self._end).found

    def matches(self, backwards: list[int]) -> Iterator[Match]:
        """The matches from left to right, each starting where the last ended or later."""
        states = list(accumulate(backwards, getitem, initial=self._end))[::-1]
        at = 0
        while states[at].found:
            if states[at].starts:
                match = self._walk(states, at)
                yield match
                at = max(match.last, at + 1)
            else:
                at += 1

    def _walk(self, states: list[_State], first: int) -> Match:
        nodes, node, at = self._nodes, self.start, first
        captures: list[Capture] = []
        opened: list[int] = []
        heads: list[int] = []
        while True:
            step = nodes[node]
            if step is None:
                node -= 1
                at += 1
                continue
            targets, action, role, kind = step
            if action == "open":
                opened.append(at)
            elif action == "head":
                heads.append(at)
            elif action == "close" and (start := opened.pop()) < at:
                head = next((head for head in heads if start <= head < at), None)
                captures.append(Capture(role, kind, start, at, head))
            if len(targets) == 1:
                node = targets[0]
            elif targets:
                live = states[at].live
                for node in targets:
                    if live >> node & 1:
                        break
            else:
                return Match(first, at, captures)

    def before(self, state: _State, symbol: int) -> _State:
        """The state one token to the left."""
        takers = self._by_symbol.get(symbol)
        if takers is None:
            passed = self._alphabet.passed[symbol] & self._tests
            if passed not in self._by_tests:
                self._by_tests[passed] = sum(
                    nodes for test, nodes in self._by_test.items() if test & passed
                )
            takers = self._by_symbol[symbol] = self._by_tests[passed]
        taken = state.live << 1 & takers
        known = self._states.get((taken, state.found))
        return self._state(taken, state.found) if known is None else known

    def _state(self, taken: int, found: bool) -> _State:
        live, rest, sources = self._always_live, taken, self._sources
        while rest:
            node = rest.bit_length() - 1
            live |= sources[node]
            rest ^= 1 << node
        for looked_for, wanted, looks in self._ordered_looks:
            if bool(live & looked_for) is wanted:
                for following, reaching in looks:
                    if live & following:
                        live |= reaching
        state = self._states[taken, found] = _State(self, live, found)
        return state

    def _close(self) -> None:
        """Find, for each node, those that reach it with no token and no looking ahead."""
        steps = {n: step.targets for n, step in enumerate(self._nodes) if step is not None}
        needs = steps | {n: (*steps[n], start) for n, (start, _) in self._looks.items()}
        order = list(TopologicalSorter(needs).static_order())
        self._sources = sources = [1 << node for node in range(len(self._nodes))]
        for node in reversed(order):
            if node not in self._looks:
                for target in steps.get(node, ()):
                    sources[target] |= sources[node]
        self._always_live = sum(sources[node] for node, targets in steps.items() if not targets)
        self._ordered_looks: list[tuple[int, bool, list[tuple[int, int]]]] = []
        for node in filter(self._looks.__contains__, order):
            start, wanted = self._looks[node]
            if not self._ordered_looks or self._ordered_looks[-1][:2] != (1 << start, wanted):
                self._ordered_looks.append((1 << start, wanted, []))
            self._ordered_looks[-1][2].append((1 << steps[node][0], sources[node]))

    def _add(self, step: _Step | None) -> int:
        self._nodes.append(step)
        return len(self._nodes) - 1

    def _compile(self, pattern: p.Pattern, then: int, role: str) -> int:
        """Add nodes that match the pattern and go on to `then`; return the first."""
        if not isinstance(pattern, p.Compound):
            if then != len(self._nodes) - 1:
                self._add(_Step((then,)))
            node = self._add(None)
            self._takers[pattern] = self._takers.get(pattern, 0) | 1 << node
            return node
        item = pattern.items[0]
        match pattern:
            case p.Choice():
                return self._add(_Step(tuple(self._compile(o, then, role) for o in pattern.items)))
            case p.Repeat():
                return self._compile_repeat(pattern, then, role)
            case p.Ahead():
                if item not in self._looked_for:
                    self._looked_for[item] = self._compile(item, self._add(_Step(())), "")
                node = self._add(_Step((then,)))
                self._looks[node] = (self._looked_for[item], pattern.wanted)
                return node
            case p.Role():
                return self._compile(item, then, pattern.name)
            case p.Bracket() if role:
                close = self._add(_Step((then,), "close", role, pattern.kind))
                return self._add(_Step((self._compile(item, close, ""),), "open"))
            case p.Head():
                return self._add(_Step((self._compile(item, then, role),), "head"))
        for item in reversed(pattern.items):
            then = self._compile(item, then, role)
        return then

    def _compile_repeat(self, repeat: p.Repeat, then: int, role: str) -> int:
        def fork(more: int) -> _Step:
            return _Step((then, more) if repeat.lazy else (more, then))

        item, node, copies = repeat.items[0], then, repeat.least
        if repeat.most is None:
            node = self._add(None)
            body = self._compile(item, node, role)
            self._nodes[node] = fork(body)
            if copies:
                node, copies = body, copies - 1
        else:
            for _ in range(repeat.most - repeat.least):
                node = self._add(fork(self._compile(item, node, role)))
        for _ in range(copies):
            node = self._compile(item, node, role)
        return node
