"""Files that appear whole or not at all."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial-"
"""How the name of a file that is still being written begins."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, with the same extension, which then takes the place of `path`."""
    partial = path.with_name(f"{PARTIAL}{os.urandom(4).hex()}-{path.name}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_leftovers(path: Path) -> None:
    """Delete what killed processes wrote of this file."""
    for partial in path.parent.glob(f"{PARTIAL}????????-{glob.escape(path.name)}"):
        partial.unlink(missing_ok=True)
