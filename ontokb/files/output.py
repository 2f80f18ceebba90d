"""A file that a user asked for, compressed as its name says."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from ontokb.core.errors import OntokbError
from ontokb.files.atomic import remove_leftovers, replacing


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` once they are all written."""
    if not path.parent.is_dir():
        raise OntokbError("its folder does not exist", path)
    remove_leftovers(path)
    with replacing(path) as partial, xopen(partial, "wb", threads=0) as stream:
        yield stream
