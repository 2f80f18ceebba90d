"""One open file, as each format's reader takes it, and the limits on it."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import AnyStr

from ontokb.core.errors import OntokbError
from ontokb.files.streams import as_text, format_suffix
from ontokb.readers.options import ReadOptions

MAX_DOCUMENT = 200_000_000
"""Characters in a document or a line, and bytes in a file that must be read whole."""


class BrokenCorpusError(OntokbError):
    """A fault in a file of records. It stops the reading, where other faults cost one file."""


@dataclass(frozen=True)
class Entry:
    name: str
    """Where it is, for messages."""
    id: str
    """Its path from the argument that led to it, so the same from any working folder."""
    stream: io.BufferedReader
    options: ReadOptions

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A temporary copy, for libraries that cannot read a stream."""
        with TemporaryDirectory() as folder:
            copy = Path(folder, f"copy{format_suffix(self.name)}")
            with copy.open("wb") as out:
                shutil.copyfileobj(self.stream, out)
            yield copy

    def data(self) -> bytes:
        return self._whole(self.stream.read(MAX_DOCUMENT + 1))

    def text(self) -> str:
        return self._whole(as_text(self.stream, self.name).read(MAX_DOCUMENT + 1))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and its line end."""
        text = as_text(self.stream, self.name)
        return enumerate(map(self._whole, iter(lambda: text.readline(MAX_DOCUMENT + 1), "")), 1)

    def check_size(self, size: int) -> None:
        if size > MAX_DOCUMENT:
            cause = f"a document may take up to {MAX_DOCUMENT // 10**6} MB. Split this one"
            raise OntokbError(cause, self.name)

    def _whole(self, content: AnyStr) -> AnyStr:
        self.check_size(len(content))
        return content
