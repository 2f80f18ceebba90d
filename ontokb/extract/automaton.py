"""The matcher: a finite-state automaton whose time is linear in the sentence.

A backward pass finds, at each token, the nodes from which the rest of the pattern can match. It is
a deterministic automaton built as the text needs it, so most tokens cost one dictionary look-up.
A forward pass then follows the preferred live branch, never backing up, and notes the terms.
This is Frisch and Cardelli's greedy matching (2004); looking ahead is free in a backward pass.
"""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import accumulate
from operator import getitem
from typing import NamedTuple

from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet
from ontokb.extract.nodes import Nodes, Note

_MOST_STATES = 10_000
"""An automaton forgets its states beyond this many, which bounds its memory."""
_SLICE = 600
"""Sets of nodes are followed in slices of this many, since slices recur more than whole sets."""
_MATCHED = -1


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


class _State(dict[int, "_State"]):
    """The live nodes at one token. Maps the previous token's symbol to the state before it."""

    __slots__ = ("automaton", "found", "live", "moves", "starts")

    def __init__(self, automaton: "Automaton", live: int, starts: bool, found: bool) -> None:
        self.automaton, self.live, self.starts = automaton, live, starts
        self.found = found or starts
        """Whether a match starts here or further right."""
        self.moves: dict[int, tuple[int, tuple[Note, ...]]] = {}

    def __missing__(self, symbol: int) -> "_State":
        state = self[symbol] = self.automaton.before(self, symbol)
        return state


class Automaton:
    """Matches one pattern against sentences written in an alphabet's symbols, last symbol first."""

    def __init__(self, pattern: p.Pattern, alphabet: Alphabet) -> None:
        self._alphabet, self._nodes = alphabet, Nodes(pattern)
        self._takers = {alphabet.mask([test]): nodes for test, nodes in self._nodes.takers.items()}
        self._tests = sum(self._takers)
        self._taking = cache(self._nodes_that_take)
        self._ends = sum(1 << node for node in self._nodes.ends)
        self._forget()

    def _forget(self) -> None:
        self._states: dict[tuple[int, bool], _State] = {}
        self._slices: dict[tuple[int, int], int] = {}
        self._end = self._state(0, False)

    def search(self, sentences: list[list[int]], among: list[int]) -> list[int]:
        """Those of some sentences in which the pattern matches anywhere."""
        if len(self._states) > _MOST_STATES:
            for state in self._states.values():
                state.clear()
            self._forget()
        end = self._end
        return [each for each in among if reduce(getitem, sentences[each], end).found]

    def matches(self, sentence: list[int]) -> Iterator[Match]:
        """The matches from left to right, each starting where the last ended or later."""
        states = list(accumulate(sentence, getitem, initial=self._end))[::-1]
        at = 0
        while states[at].found:
            if states[at].starts:
                match = self._walk(states, at)
                yield match
                at = max(match.last, at + 1)
            else:
                at += 1

    def _walk(self, states: list[_State], first: int) -> Match:
        node, at = self._nodes.start, first - 1
        captures: list[Capture] = []
        opened: list[int] = []
        heads: list[int] = []
        while node != _MATCHED:
            at += 1
            node, notes = states[at].moves.get(node) or self._move(states[at], node)
            for what, role, kind in notes:
                if what == "open":
                    opened.append(at)
                elif what == "head":
                    heads.append(at)
                elif (start := opened.pop()) < at:
                    head = next((head for head in heads if start <= head < at), None)
                    captures.append(Capture(role, kind, start, at, head))
        return Match(first, at, captures)

    def _move(self, state: _State, origin: int) -> tuple[int, tuple[Note, ...]]:
        """Follow the best live branches until a token is taken or the pattern ends."""
        node, notes = origin, []
        while targets := self._nodes.targets[node]:
            if node in self._nodes.notes:
                notes.append(self._nodes.notes[node])
            for node in targets:
                if node == targets[-1] or state.live >> node & 1:
                    break
        move = state.moves[origin] = (node - 1 if targets is None else _MATCHED, tuple(notes))
        return move

    def before(self, state: _State, symbol: int) -> _State:
        """The state one token to the left."""
        taken = state.live << 1 & self._taking(self._alphabet.passed[symbol] & self._tests)
        known = self._states.get((taken, state.found))
        return self._state(taken, state.found) if known is None else known

    def _nodes_that_take(self, passed: int) -> int:
        return sum(nodes for test, nodes in self._takers.items() if test & passed)

    def _state(self, taken: int, found: bool) -> _State:
        live, open_looks = self._reaching(taken | self._ends), 0
        for start, if_found, unless_found in self._nodes.looks:
            open_looks |= if_found if live >> start & 1 else unless_found
            while passed := live << 1 & open_looks:
                open_looks ^= passed
                live |= self._reaching(passed)
        starts = bool(live >> self._nodes.start & 1)
        state = self._states[taken, found] = _State(self, live, starts, found)
        return state

    def _reaching(self, nodes: int) -> int:
        """The nodes, and all that lead to them with no token and no condition."""
        reaching = 0
        while nodes:
            offset = (nodes.bit_length() - 1) // _SLICE * _SLICE
            top = nodes >> offset
            reaching |= self._slices.get((offset, top)) or self._follow_slice(offset, top)
            nodes ^= top << offset
        return reaching

    def _follow_slice(self, offset: int, nodes: int) -> int:
        sources, reaching = self._nodes.sources, 0
        if nodes & nodes - 1:
            half = (nodes.bit_length() + (nodes & -nodes).bit_length()) // 2
            high = nodes >> half << half
            for part in (high, nodes ^ high):
                reaching |= self._slices.get((offset, part)) or self._follow_slice(offset, part)
        else:
            pending = [offset + nodes.bit_length() - 1]
            while pending:
                if not reaching >> (node := pending.pop()) & 1:
                    reaching |= 1 << node
                    pending += sources.get(node, ())
        self._slices[offset, nodes] = reaching
        return reaching
