"""The files in folders and archives, within limits that a real corpus never meets."""

import math
import os
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from ontokb.core.errors import OntokbError
from ontokb.files.streams import decompressed, format_suffix, open_raw
from ontokb.readers.entry import Entry

MAX_NESTING = 3
MAX_EXPANSION = 200
"""How many times its own size a file may become, once past `ALWAYS_ALLOWED` bytes."""
ALWAYS_ALLOWED = 256_000_000
_HIDDEN = re.compile(r"\.(?!\.?$)|~\$|__MACOSX$")


class ExpansionError(OntokbError):
    """It ends the reading of the outermost file, not just of a member."""


@dataclass
class Allowance:
    """The bytes that may still come out of one file, with all that it holds."""

    name: str
    left: float

    @classmethod
    def of(cls, path: Path) -> Allowance:
        size = path.stat().st_size if path.is_file() else math.inf
        return cls(str(path), max(ALWAYS_ALLOWED, MAX_EXPANSION * size))

    def check(self, size: int) -> None:
        if size > self.left:
            cause = (
                f"it expands to over {MAX_EXPANSION} times its size. If that is right, unpack it"
            )
            raise ExpansionError(cause, self.name)

    def spend(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.check(len(block))
            self.left -= len(block)
            yield block


def check_expansion(path: Path, head: bytes) -> None:
    """Measure a file that starts by repeating itself: that is far quicker than reading it."""
    if path.is_file() and 20 * len(zlib.compress(head, 1)) < len(head):
        size, allowance = 0, Allowance.of(path)
        # Damage is for the reading to report, once it has had what comes before.
        with suppress(OntokbError), open_raw(path) as raw:
            for block in decompressed(raw, allowance.name):
                allowance.check(size := size + len(block))
        allowance.check(size)


def files_under(folder: Path, failed: list[OntokbError]) -> Iterator[Path]:
    """In an order that is the same on every system, without hidden files or loops of links."""

    def note(error: OSError) -> None:
        failed.append(OntokbError(error.strerror or str(error), error.filename))

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=note, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _HIDDEN.match(name))
        paths = (Path(parent, name) for name in sorted(files) if not _HIDDEN.match(name))
        yield from (path for path in paths if path.is_file() or not path.exists())


def archive_kind(entry: Entry) -> str | None:
    head, suffix = entry.stream.peek(), format_suffix(entry.name)
    if suffix == ".zip" or (not suffix and head.startswith(b"PK\3\4")):
        return "zip"
    is_tar = suffix in (".tar", ".tgz", ".tbz2", ".txz") or head[257:263] == b"ustar\0"
    return "tar" if is_tar else None


def members(entry: Entry, allowance: Allowance) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each file's name and content, or None if that is encrypted. Nothing is unpacked to disk."""
    for name, stream in _zip(entry, allowance) if archive_kind(entry) == "zip" else _tar(entry):
        path = PurePosixPath(name)
        if not any(map(_HIDDEN.match, path.parts)):
            yield str(path).lstrip("/"), stream


def _zip(entry: Entry, allowance: Allowance) -> Iterator[tuple[str, IO[bytes] | None]]:
    with entry.as_file() as file, ZipFile(file) as archive:
        allowance.check(sum(member.file_size for member in archive.infolist()))
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.flag_bits & 1:
                yield member.filename, None
            elif not member.is_dir():
                with archive.open(member) as stream:
                    yield member.filename, stream


def _tar(entry: Entry) -> Iterator[tuple[str, IO[bytes] | None]]:
    with tarfile.open(fileobj=entry.stream, mode="r|") as archive:
        for member in archive:
            if member.isfile():
                yield member.name, archive.extractfile(member)
