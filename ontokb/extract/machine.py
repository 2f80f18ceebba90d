"""The loop that runs an automaton: depth first, never trying a fork twice at one token.

That bounds its time by the sentence's length times the automaton's (as in RE2's bit-state search),
while the first path to succeed is the one that the pattern prefers.
"""

import numpy as np
from numpy.typing import NDArray

from ontokb.core.loops import Loop

# An instruction is an operation, an argument, and for a fork its number. Distances are relative.
TEST = 0  # take a token that passes the test in this column
FORK = 1  # go on, or else jump
LAZY_FORK = 2  # jump, or else go on
JUMP = 3
BEFORE = 4  # jump if what follows matches, as far as its END
NOT_BEFORE = 5
END = 6
OPEN = 7  # a term starts, of this role and kind
HEAD = 8
CLOSE = 9

WHOLE = -1
"""In place of a role, on the row that stands for a match itself."""
NO_ROOM = -1

type Table = NDArray[np.int32]
type Scratch = tuple[NDArray[np.int64], Table, Table]


@Loop
def search(
    code: Table,
    passes: NDArray[np.uint8],
    symbols: Table,
    spans: Table,
    scratch: Scratch,
    stamp: int,
) -> int:
    """Match in each span (number, start, stop) of the symbols; return how many rows were found.

    A row is the span's number, a role, first, last and head. Each span stamps the forks that it has
    tried with a new number above `stamp`, negated where they led a look ahead to its end.
    """
    tried, path, found = scratch
    forks, rows = code[-1, 2], 0
    for span in range(len(spans)):
        number, start, stop = spans[span, 0], spans[span, 1], spans[span, 2]
        stamp += 1
        first = start
        while first < stop:
            here, at, depth, looking, matched = 0, first, 0, 0, False
            while depth >= 0 and not matched:
                operation, argument, onward = code[here, 0], code[here, 1], True
                if operation == TEST:
                    if at < stop and passes[symbols[at], argument >> 3] >> (argument & 7) & 1:
                        here, at = here + 1, at + 1
                        continue
                    onward = False
                elif operation == JUMP:
                    here += argument
                    continue
                elif operation <= LAZY_FORK:
                    mark = (at - start) * forks + code[here, 2]
                    if tried[mark] == -stamp:
                        operation = END
                    elif tried[mark] == stamp:
                        onward = False
                    else:
                        tried[mark] = stamp
                if operation == END and not looking:
                    matched = True
                elif operation == END:
                    depth, looking = depth - 1, looking - 1
                    while code[path[depth, 0], 0] <= LAZY_FORK:
                        tried[(path[depth, 1] - start) * forks + code[path[depth, 0], 2]] = -stamp
                        depth -= 1
                    here, at = path[depth, 0], path[depth, 1]
                    onward = code[here, 0] == BEFORE
                    here += code[here, 1]
                elif onward:
                    if depth == len(path):
                        return NO_ROOM
                    path[depth, 0], path[depth, 1], path[depth, 2] = here, at, operation
                    depth += 1
                    looking += 1 if BEFORE <= operation <= NOT_BEFORE else 0
                    here += argument if operation == LAZY_FORK else 1
                # Back up to the last step that has another way to go.
                while not onward and depth > 0:
                    here, at, operation = path[depth - 1, 0], path[depth - 1, 1], path[depth - 1, 2]
                    if FORK <= operation <= LAZY_FORK:
                        path[depth - 1, 2] = JUMP
                    else:
                        depth -= 1
                        looking -= 1 if BEFORE <= operation <= NOT_BEFORE else 0
                    onward = operation in (FORK, LAZY_FORK, NOT_BEFORE)
                    here += 1 if operation == LAZY_FORK else code[here, 1]
                if not onward:
                    depth = -1
            if not matched:
                first += 1
                continue
            if rows + depth >= len(found):
                return NO_ROOM
            whole = rows
            found[rows, 0], found[rows, 1], found[rows, 2], found[rows, 3] = (
                number,
                WHOLE,
                first,
                at,
            )
            rows += 1
            first = max(at, first + 1)
            for step in range(depth):
                here, at = path[step, 0], path[step, 1]
                operation = code[here, 0]
                if operation <= LAZY_FORK:
                    tried[(at - start) * forks + code[here, 2]] = 0
                elif operation == OPEN:
                    found[rows, 0], found[rows, 1], found[rows, 2] = number, code[here, 1], at
                    found[rows, 3], found[rows, 4] = -1, -1
                    rows += 1
                else:
                    for row in range(rows - 1, whole, -1):
                        if found[row, 3] < 0 and operation == CLOSE:
                            found[row, 3] = at
                            break
                        if found[row, 3] < 0 and found[row, 4] < 0:
                            found[row, 4] = at
    return rows
