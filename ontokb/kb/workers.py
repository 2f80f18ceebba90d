"""One function over many items: in this process, in local processes, or on a Dask cluster."""

import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

lazy from distributed import Client, KilledWorker
lazy from distributed.client import FutureCancelledError
lazy from distributed.comm.addressing import get_address_host_port
lazy from loky import ProcessPoolExecutor, cpu_count

from ontokb.core.errors import OntokbError, require
from ontokb.core.progress import Progress

type _Pool = tuple[Callable[[Any], Any], Callable[[], int]]
"""What turns an item into a future, and what tells how many workers there are."""

_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    # Loky replaces a worker that grows by this much. Its default takes our caches for a leak.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}


@dataclass(frozen=True)
class Workers:
    progress: Progress
    jobs: int | None = None
    """How many local processes; by default, one for each core."""
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise OntokbError(f"expected 1 or more jobs, not {self.jobs}")
        if self.scheduler:
            require("distributed", "cluster", "A Dask cluster")

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item], worthwhile: int
    ) -> Generator[Result]:
        """The results in order, with few items read ahead. Each worker gets `function` once.

        Fewer items than `worthwhile` do not repay starting local processes.
        """
        items = iter(items)
        if self.scheduler:
            pool = _cluster(function, self.scheduler, self.progress)
        else:
            jobs = self.jobs or _cores()
            head = list(islice(items, max(worthwhile, jobs) if jobs > 1 else 0))
            items = chain(head, items)
            if len(head) < worthwhile:
                yield from map(function, items)
                return
            pool = _processes(function, min(jobs, len(head)))
        with pool as (submit, size):
            pending: deque[Any] = deque()
            for item in items:
                pending.append(submit(item))
                while pending and (pending[0].done() or len(pending) > 2 * size()):
                    yield _awaited(pending.popleft())
            while pending:
                yield _awaited(pending.popleft())


def _awaited(future: Any) -> Any:
    # Polars sets up Ctrl-C so that it does not wake a thread which waits on a lock.
    while not future.done():
        time.sleep(0.01)
    return future.result()


def _cores() -> int:
    return int(cpu_count())


@contextmanager
def _processes(function: Callable[[Any], Any], jobs: int) -> Iterator[_Pool]:
    start = (pickle.dumps(function), os.getpid())
    # Loky, unlike multiprocessing, does not run the user's script again in each worker.
    executor = ProcessPoolExecutor(
        jobs, initializer=_start, initargs=start, env=_WORKER_ENVIRONMENT
    )
    try:
        with _deaf():
            executor.submit(int)  # This starts the workers.
        yield (lambda item: executor.submit(_call, item)), (lambda: jobs)
    except BrokenExecutor as error:
        cause = "a worker process died, perhaps for lack of memory. Try again with fewer --jobs"
        raise OntokbError(cause) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _deaf() -> Iterator[None]:
    """Hold Ctrl-C back, where the system can. A process that is started meanwhile never gets it."""
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask(signal.SIG_BLOCK, [signal.SIGINT]) if mask else None
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


_function: Callable[[Any], Any]
"""In a worker process, what it runs."""


def _start(pickled: bytes, parent: int) -> None:
    global _function

    def follow_parent() -> None:
        while os.getppid() == parent or os.name == "nt":
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to report.
    threading.Thread(target=follow_parent, daemon=True).start()
    _function = pickle.loads(pickled)


def _call(item: Any) -> Any:
    return _function(item)


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str, progress: Progress) -> Iterator[_Pool]:
    try:
        get_address_host_port(address)  # A client with a malformed address cannot be closed.
        client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {address}. Expected one such as tcp://HOST:8786"
        raise OntokbError(cause) from error

    def submit(task: Callable[..., Any], value: object, *first: object) -> Any:
        # Pickled here, or Dask would search inside the value, and warn of its size.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return client.submit(task, *first, pickle.dumps(value), pure=False)

    try:
        with client:
            if not client.nthreads():
                progress.note(f"Waiting for a worker to join {address}.")
            # A task's result, and not scattered data, so that it outlives any worker.
            held = submit(pickle.loads, function)
            yield (lambda item: submit(_apply, item, held)), (lambda: len(client.nthreads()) or 1)
    except (KilledWorker, FutureCancelledError, ModuleNotFoundError) as error:
        cause = (
            f"the cluster at {address} failed ({error}). Its workers need this release of ontokb"
        )
        raise OntokbError(cause) from error


def _apply(function: Callable[[Any], Any], pickled: bytes) -> Any:
    return function(pickle.loads(pickled))
