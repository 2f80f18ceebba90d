"""Paths in, documents out: the one way into this stage."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.files import streams
from ontokb.readers import formats, language, walk
from ontokb.readers.entry import BrokenCorpusError, Entry
from ontokb.readers.mediawiki import read_dump
from ontokb.readers.options import AUTO, ReadOptions, ReadReport
from ontokb.readers.records import SURROGATE

_PARAGRAPH_END = re.compile(r"[.!?…][\"”»)]?(?=[ \t\r]*\n\s*\n)")
_LINE_END = re.compile(r"[.!?…][\"”»)]?(?=[ \t\r]*\n)")


class Reader:
    """Streams the documents in files, folders and archives. `report` tells what it left out."""

    def __init__(self, inputs: Iterable[str | Path | Document], options: ReadOptions) -> None:
        self._inputs, self._options = inputs, options
        self.report = ReadReport()
        # A mistyped last path should not wait for a long first one.
        for given in inputs if isinstance(inputs, Collection) else ():
            if not isinstance(given, Document):
                _existing(given)

    def __iter__(self) -> Iterator[Document]:
        self.report = ReadReport()
        texts: set[bytes] = set()
        ids: Counter[str] = Counter()
        for document in self._read():
            if not document.text or document.text.isspace():
                continue
            if self._options.unique:
                text = unicodedata.normalize("NFC", document.text.strip())
                digest = hashlib.sha1(text.encode(), usedforsecurity=False).digest()
                if digest in texts:
                    self.report.duplicates += 1
                    continue
                texts.add(digest)
            if kept := self._in_language(document):
                name = kept.id
                while name in ids:
                    ids[kept.id] += 1
                    name = f"{kept.id}#{ids[kept.id]}"
                ids[name] = 1
                self.report.documents += 1
                yield kept._replace(id=name)

    def _in_language(self, document: Document) -> Document | None:
        options = self._options
        wanted = options.languages if options.lang == AUTO else (options.lang,)
        if document.lang:  # The file says which it is.
            wanted = tuple(
                lang for lang in wanted if language.base(lang) == language.base(document.lang)
            )
            if not wanted:
                self.report.other_languages[document.lang] += 1
                return None
        lang = language.route(document.text, wanted) if len(wanted) > 1 else wanted[0]
        text, others = language.sift(document.text.replace("\0", " "), lang)
        if others and not text.strip():
            self.report.other_languages[others[0]] += 1
            return None
        self.report.foreign_paragraphs += len(others)
        return document._replace(text=text, lang=lang)

    def _read(self) -> Iterator[Document]:
        seen: set[Path] = set()
        options = self._options
        for given in self._inputs:
            if not isinstance(given, Document):
                yield from self._read_path(_existing(given), seen)
            else:
                whole = given._replace(text=SURROGATE.sub("\ufffd", given.text))
                yield _first_paragraph(whole) if options.lead or options.first_sentence else whole

    def _read_path(self, path: Path, seen: set[Path]) -> Iterator[Document]:
        is_folder = path != streams.STDIN and path.is_dir()
        top = path.resolve().name if is_folder else "stdin" if path == streams.STDIN else path.name
        for file in walk.files_under(path, self.report.failed) if is_folder else [path]:
            with self._recording_failure(str(file)):
                if (real := file.resolve()) in seen:
                    continue
                seen.add(real)
                with streams.open_raw(file) as raw:
                    key, allowance = top / file.relative_to(path), walk.Allowance.of(file)
                    entry = self._entry(raw, str(file), key.as_posix(), allowance)
                    walk.check_expansion(file, entry.stream.peek())
                    yield from self._documents(entry, allowance, 0, not is_folder)

    def _entry(self, raw: IO[bytes], name: str, key: str, allowance: walk.Allowance) -> Entry:
        stream = streams.from_blocks(allowance.spend(streams.decompressed(raw, name)))
        # A name that is not valid Unicode could not be stored.
        key = unicodedata.normalize("NFC", key.encode(errors="replace").decode())
        return Entry(name, key, stream, self._options)

    def _documents(
        self, entry: Entry, allowance: walk.Allowance, depth: int, named_by_user: bool = False
    ) -> Iterator[Document]:
        if walk.archive_kind(entry):
            yield from self._unpack(entry, allowance, depth + 1)
        elif read := formats.choose(entry, named_by_user):
            options = self._options
            cut = options.first_sentence or (options.lead and read is not read_dump)
            yield from map(_first_paragraph, read(entry)) if cut else read(entry)
        else:
            self.report.skipped.append(entry.name)

    def _unpack(self, entry: Entry, allowance: walk.Allowance, depth: int) -> Iterator[Document]:
        if depth > walk.MAX_NESTING:
            raise OntokbError(f"archives may be nested {walk.MAX_NESTING} deep", entry.name)
        for member, raw in walk.members(entry, allowance):
            name = f"{entry.name}/{member}"
            with self._recording_failure(name, walk.ExpansionError):
                if raw is None:
                    raise OntokbError("the file is encrypted. Unpack it with its password")
                inner = self._entry(raw, name, f"{entry.id}/{member}", allowance)
                yield from self._documents(inner, allowance, depth)

    @contextmanager
    def _recording_failure(self, name: str, *passed_on: type[Exception]) -> Iterator[None]:
        try:
            yield
        except OntokbError as error:
            if isinstance(error, (BrokenCorpusError, *passed_on)):
                raise
            self.report.failed.append(OntokbError(error.cause, name, error.line, error.column))
        except (
            Exception
        ) as error:  # Libraries fail on damaged files in ways that none of them lists.
            cause = f"cannot be read, so it may be damaged ({str(error) or type(error).__name__})"
            self.report.failed.append(OntokbError(cause, name))


def _existing(given: str | Path) -> Path:
    if (path := Path(given)) != streams.STDIN and not path.exists():
        raise OntokbError("no such file or folder", path)
    return path


def _first_paragraph(document: Document) -> Document:
    """The first that ends as a sentence does. Annotated files mark none, so give a sentence."""
    if document.tagged:
        sentence = document.tagged[0]
        return document._replace(text=document.text[: sentence[-1].end], tagged=(sentence,))
    text = document.text.rstrip()
    # With no blank line anywhere, each line is taken for a paragraph.
    end = (_PARAGRAPH_END if re.search(r"\n[ \t\r]*\n", text) else _LINE_END).search(text)
    text = text[: end.end() if end else None]
    # Headings are blanked, not cut, so that offsets hold.
    headings, gap, paragraph = text.rpartition("\n\n")
    if max(map(len, headings.split("\n\n"))) < 100:
        text = " " * len(headings) + gap + paragraph
    return document._replace(text=text)
