"""One writer at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ontokb.core.progress import Progress

WAITING = "Waiting for another ontokb command to finish writing."


@contextmanager
def locked(file: Path, progress: Progress | None) -> Iterator[None]:
    """Hold a re-entrant lock that dies with its process. Without `progress`, do not wait."""
    lock = FileLock(file.resolve(), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if progress is None:
            raise
        progress.note(WAITING)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
