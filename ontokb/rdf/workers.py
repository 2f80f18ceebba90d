"""SPARQL in processes of its own, since Oxigraph cannot be interrupted."""

import faulthandler
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from functools import lru_cache
from queue import Empty, LifoQueue
from typing import NamedTuple
lazy import resource  # Windows has none.

from ontokb.core.errors import OntokbError
from ontokb.rdf.snapshot import Snapshot
from ontokb.rdf.sparql import Answer, LimitError, Query, answer

Worker = subprocess.Popen[bytes]


class Limits(NamedTuple):
    """What one query may use."""

    seconds: float = 30
    answer_bytes: int = 64 * 2**20
    memory_bytes: int = 2 * 2**30
    """Where the system can enforce it."""


class Workers:
    """Starts a process for each query that finds none idle. Threads may share it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._all: set[Worker] = set()

    def answer(self, snapshot: Snapshot, query: Query) -> Answer:
        worker, started = self._worker(), time.monotonic()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((snapshot, query, self.limits), worker.stdin)
            worker.stdin.flush()
            result: Answer | Exception = pickle.load(worker.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self._end(worker)
            late = time.monotonic() - started >= self.limits.seconds
            raise LimitError(
                f"the query was stopped at the limit of {self.limits.seconds:g} s"
                if late
                else "the query was stopped: it needs too much memory, or is nested too deeply"
            ) from None
        self._idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        for worker in list(self._all):
            self._end(worker)

    def _worker(self) -> Worker:
        with suppress(Empty):
            while (worker := self._idle.get_nowait()).poll() is not None:
                self._end(worker)
            return worker
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._all.add(worker)
        return worker

    def _end(self, worker: Worker) -> None:
        self._all.discard(worker)
        with suppress(OSError), worker:
            worker.kill()


def _work() -> None:
    """Answer until the server closes the pipe, which raises `EOFError`."""
    opened = lru_cache(maxsize=1)(Snapshot.open)
    while True:
        snapshot, query, limits = pickle.load(sys.stdin.buffer)
        if sys.platform == "linux":
            with suppress(ValueError):  # A lower limit is in force already.
                resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_bytes,) * 2)
        # This watchdog needs neither the interpreter's lock nor a server that is still alive.
        faulthandler.dump_traceback_later(limits.seconds, exit=True)
        result: Answer | Exception
        try:
            result = answer(opened(snapshot), query, snapshot.base, limits.answer_bytes)
        except (OntokbError, OSError, RuntimeError) as error:
            result = error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _work()
