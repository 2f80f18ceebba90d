"""Paths in, documents out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ontokb.core.documents import Document
from ontokb.files.streams import format_suffix, open_bytes
from ontokb.readers.entry import Entry
from ontokb.readers.options import ReadOptions, ReadReport
from ontokb.readers.records import read_json_lines


class Reader:
    def __init__(self, paths: Iterable[str | Path], options: ReadOptions) -> None:
        self._paths, self._options = [Path(path) for path in paths], options
        self.report = ReadReport()

    def __iter__(self) -> Iterator[Document]:
        for path in self._paths:
            for file in sorted(path.rglob("*.*")) if path.is_dir() else [path]:
                with open_bytes(file) as stream:
                    entry = Entry(str(file), file.name, stream, self._options)
                    lines = format_suffix(file) == ".jsonl"
                    for doc in (
                        read_json_lines(entry) if lines else [Document(entry.id, entry.text())]
                    ):
                        self.report.documents += 1
                        yield doc._replace(lang=self._options.lang)
