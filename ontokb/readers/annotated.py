"""CoNLL-U, and columns of word, lemma and tag: text that needs no tagger."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ontokb.core.documents import Document, TaggedToken
from ontokb.core.errors import OntokbError
from ontokb.readers import tagsets
from ontokb.readers.entry import Entry

_BLOCK = 50
"""Sentences to a document, in a file that marks no documents."""
_NEW_DOCUMENT = re.compile(
    r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?|<(?:doc|text)\b(?:.*?\bid=\"(.*?)\")?"
)
_STRUCTURE = re.compile(r"</?\w[^\t]*>$|#[^\t]")
_COPULAS = {"be", "ser", "estar", "essere"}


class _Word(NamedTuple):
    form: str
    lemma: str
    pos: str
    morph: str
    space_after: bool = True


class _Start(NamedTuple):
    """Of a document, with its id if it has one."""

    id: str | None


class _Layout(NamedTuple):
    form: int
    lemma: int | None
    tag: int
    tagset: str


def read_conllu(entry: Entry) -> Iterator[Document]:
    return _documents(entry, _conllu(entry))


def read_columns(entry: Entry) -> Iterator[Document]:
    return _documents(entry, _columns(entry))


def _documents(entry: Entry, items: Iterable[_Word | _Start | None]) -> Iterator[Document]:
    """Gather words into sentences, which `None` ends, and those into documents."""
    start: _Start | None = None
    parts: list[str] = []
    sentences: list[tuple[TaggedToken, ...]] = []
    tokens: list[TaggedToken] = []
    size = count = 0
    for item in chain(items, [_Start(None)]):
        if isinstance(item, _Word):
            end = size + len(item.form)
            tokens.append(TaggedToken(size, end, item.lemma, item.pos, item.morph))
            parts.append(item.form + " " * item.space_after)
            entry.check_size(size := end + item.space_after)
            continue
        if tokens:
            sentences.append(tuple(tokens))
            tokens = []
        if sentences and (item or (not start and len(sentences) == _BLOCK)):
            count += 1
            name = (start and start.id) or f"{entry.id}:{count}"
            yield Document(name, "".join(parts).rstrip(), tagged=tuple(sentences))
            parts, sentences, size = [], [], 0
        start = item or start


def _start(line: str) -> _Start | None:
    match = _NEW_DOCUMENT.match(line)
    return _Start(html.unescape(match[1] or match[2] or "").strip()) if match else None


def _conllu(entry: Entry) -> Iterator[_Word | _Start | None]:
    def word(row: list[str]) -> _Word:
        lemma = row[1].lower() if row[2] == "_" else row[2]
        return _Word(row[1], lemma, row[3], row[5].strip("_"), "SpaceAfter=No" not in row[9])

    surface: list[str] = []
    parts: list[_Word] = []
    for number, line in entry.lines():
        if not (line := line.strip()) or line[0] == "#":
            if not line or _start(line):
                yield _start(line)
            continue
        row = line.split("\t") if "\t" in line else line.split()
        if len(row) < 10 or not row[1].strip():
            raise OntokbError(
                "expected CoNLL-U's ten columns, with tabs between", entry.name, number
            )
        if "-" in row[0]:
            surface, parts = row, []
        elif "." in row[0]:
            continue
        elif not tagsets.convert(row[3], tagsets.UNIVERSAL):
            cause = f"expected a Universal Dependencies tag in column 4, not '{row[3]}'"
            raise OntokbError(cause, entry.name, number)
        elif not surface:
            yield word(row)
        else:
            parts.append(word(row))
            if surface[0].endswith(f"-{row[0]}"):
                yield from _contraction(word(surface), parts)
                surface = []


def _contraction(whole: _Word, parts: list[_Word]) -> list[_Word]:
    """As spaCy has them: `do` is one ADP with the lemma `de o`, but `don't` is two tokens."""
    if re.search("['’].", whole.form) and "".join(part.form for part in parts) == whole.form:
        joined = [part._replace(space_after=False) for part in parts[:-1]]
        return [*joined, parts[-1]._replace(space_after=whole.space_after)]
    features = {f.partition("=")[0]: f for part in parts[::-1] for f in part.morph.split("|") if f}
    lemma, morph = " ".join(part.lemma for part in parts), "|".join(sorted(features.values()))
    return [whole._replace(lemma=lemma, pos=parts[0].pos, morph=morph)]


def _cells(line: str) -> list[str]:
    cells = map(str.strip, line.split("\t")) if "\t" in line else line.split()
    return [cell[1:-1] if len(cell) > 2 and cell[0] == '"' == cell[-1] else cell for cell in cells]


def column_layout(lines: Iterable[str]) -> _Layout | None:
    """Which column is which, if these lines are a token each."""
    rows = [_cells(line) for line in map(str.strip, lines) if line and not _STRUCTURE.match(line)]
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    full = [row for row in rows if len(row) >= width]
    if not 2 <= width <= 10 or len(full) < max(3, 0.8 * len(rows)):
        return None
    form = int(all(row[0].isdigit() for row in full[1:]))
    others = range(form + 1, min(width, form + 3))
    found = {column: tagsets.recognise([row[column] for row in full]) for column in others}
    tag = max(found, key=found.__getitem__, default=None)
    if tag is None or found[tag][0] < 0.75 or len({row[tag] for row in full}) < 3:
        return None
    return _Layout(form, next((c for c in others if c != tag), None), tag, found[tag][1])


def _columns(entry: Entry) -> Iterator[_Word | _Start | None]:
    lines = entry.lines()
    head = list(islice(lines, 1000))
    layout = column_layout(line for _, line in head)
    if layout is None:
        cause = (
            f"expected a word, lemma and tag on each line, with tags of: {', '.join(tagsets.NAMES)}"
        )
        raise OntokbError(cause, entry.name)
    # A stray empty line does not show that each sentence ends with one.
    after_stops = [b for (_, a), (_, b) in pairwise(head) if _cells(a)[layout.form :][:1] == ["."]]
    breaks = sum(line.isspace() or line.startswith("</") for line in after_stops)
    marks_sentences = 2 * breaks > len(after_stops)
    in_header = True
    for number, line in chain(head, lines):
        if not (line := line.strip()) or _STRUCTURE.match(line):
            if not line.startswith("<g"):
                yield _start(line)
            continue
        row = _cells(line)
        is_whole = len(row) > max(layout.tag, layout.lemma or 0) and row[layout.form]
        tags = tagsets.convert(row[layout.tag], layout.tagset) if is_whole else None
        in_header = in_header and not tags and any(map(str.isalpha, line))
        if in_header:
            continue
        if not is_whole:
            raise OntokbError("expected a word, lemma and tag", entry.name, number)
        form = row[layout.form]
        pos, morph = tags or ("X" if any(map(str.isalnum, form)) else "PUNCT", "")
        lemma = row[layout.lemma].partition("|")[0] if layout.lemma else ""
        if lemma in ("", "_", "<unknown>", "@card@"):
            lemma = form if pos == "PROPN" else form.lower()
        pos = "AUX" if pos == "VERB" and lemma in _COPULAS else pos
        yield _Word(form, lemma.replace("+", " ") if pos == "ADP" else lemma, pos, morph)
        if form in (".", "!", "?") and not marks_sentences:
            yield None
