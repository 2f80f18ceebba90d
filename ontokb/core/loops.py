"""Numeric loops, which Numba compiles once that is worth the third of a second it takes to load."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import cast

lazy from numba import njit

_PATIENCE = 0.1
"""How many seconds a loop may spend as plain Python."""


class Loop[**Arguments, Result]:
    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function, self._spent = function, 0.0

    def for_input(self, *, large: bool) -> Callable[Arguments, Result]:
        return self._compiled if large or self._spent > _PATIENCE else self._interpreted

    def _interpreted(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        started = time.perf_counter()
        result = self._function(*arguments, **named)
        self._spent += time.perf_counter() - started
        return result

    @cached_property
    def _compiled(self) -> Callable[Arguments, Result]:
        self._spent = float("inf")
        loop = njit(fastmath={"contract"}, error_model="numpy")(self._function)
        with suppress(RuntimeError):  # With nowhere to keep it, each process compiles it.
            loop.enable_caching()
        return cast("Callable[Arguments, Result]", loop)
