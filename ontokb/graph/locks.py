"""One writer at a time in a folder, by a lock that dies with its process."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ontokb.core.progress import Progress
from ontokb.graph.store import WAITING


@contextmanager
def locked(file: Path, progress: Progress) -> Iterator[None]:
    """Wait for the lock, which the same thread may take again."""
    lock = FileLock(file.resolve(), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.note(WAITING)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def if_free(file: Path) -> AbstractContextManager[object]:
    """Take the lock if nobody has it, not even this thread. Otherwise raise `TimeoutError`."""
    return FileLock(file, blocking=False)
