"""Users' files and standard input, plain or compressed, as bytes or as text."""

import io
import signal
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import IO

lazy from charset_normalizer import from_bytes
lazy from xopen import xopen

from ontokb.core.errors import OntokbError

STDIN = Path("-")
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_BLOCK = 1 << 20


def plain_name(path: str | PurePath) -> PurePath:
    """The file's name without its compression: `a.csv` for `data/a.csv.gz`."""
    name = PurePath(PurePath(path).name)
    return PurePath(name.stem) if name.suffix.lower() in COMPRESSIONS else name


def format_suffix(path: str | PurePath) -> str:
    """`.csv` for `a.csv` and for `A.CSV.gz`."""
    return plain_name(path).suffix.lower()


@contextmanager
def open_raw(path: Path) -> Iterator[IO[bytes]]:
    """The bytes as they are stored. `-` is standard input."""
    if path == STDIN and sys.platform != "win32":
        # Importing Polars sets up Ctrl-C so that it would not end a wait for input.
        signal.siginterrupt(signal.SIGINT, True)
    try:
        opened = nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb")
    except OSError as error:
        raise OntokbError(error.strerror or str(error), path) from None
    with opened as stream:
        yield stream


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """The bytes, decompressed."""
    with open_raw(path) as stream:
        yield from_blocks(decompressed(stream, str(path)))


@contextmanager
def open_text(path: Path, newline: str | None = None) -> Iterator[io.TextIOWrapper]:
    """The text, with any line end read as `\\n` unless `newline` says otherwise, as in `open`."""
    with open_bytes(path) as stream:
        yield as_text(stream, str(path), newline)


def read_text(path: Path) -> str:
    with open_text(path) as stream:
        return stream.read()


def decompressed(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Blocks of a stream, whose first bytes, not its name, say how it is compressed."""
    try:
        nameless = from_blocks(iter(lambda: stream.read(_BLOCK), b""))
        with xopen(nameless, "rb", threads=0) as plain:
            yield from iter(lambda: plain.read(_BLOCK), b"")
    except OntokbError:
        raise
    except Exception as error:  # Each codec has exceptions of its own.
        raise OntokbError(f"the file is damaged or cut short ({error})", name) from None


def as_text(stream: IO[bytes], name: str, newline: str | None = None) -> io.TextIOWrapper:
    """Read UTF-8, UTF-16 or Windows-1252. The result's `buffer` is UTF-8 with no order mark."""
    return io.TextIOWrapper(from_blocks(_recoded(stream, name)), "utf-8", newline=newline)


def _recoded(stream: IO[bytes], name: str) -> Iterator[bytes]:
    mark = b""
    while block := bytearray(stream.read(_BLOCK)):
        while not block[-2:].isascii() and (rest_of_character := stream.read(2)):
            block += rest_of_character
        # With next to no sample to weigh, the first encoding that fits wins: never a guess.
        match = from_bytes(
            mark + block,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            steps=1,
            chunk_size=1,
            threshold=float("inf"),
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0\0" in str(match)[:4096] or str(match).count("\0", 0, 4096) > 4:
            raise OntokbError("expected text in UTF-8, UTF-16 or Windows-1252", name)
        if match.encoding == "utf_16":
            mark = mark or bytes(block[:2])
        yield str(match).encode()


def from_blocks(blocks: Iterator[bytes]) -> io.BufferedReader:
    """A stream of the given bytes."""
    return io.BufferedReader(_Blocks(blocks), 1 << 16)


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        target = memoryview(buffer)
        rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(target), len(rest))
        target[:size], self._rest = rest[:size], rest[size:]
        return size
