"""JSON Lines, JSON arrays and WikiExtractor's `<doc>` files: many documents to a file."""

import html
import io
import json
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.readers.entry import BrokenCorpusError, Entry

SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ATTRIBUTE = re.compile(r'\b(id|title)="(.*?)"(?= \w+=|>\s*$)')
_LINK = re.compile(r"</?a(?: href=[^<>]*)?>")
_decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).decode


def read_json_lines(entry: Entry) -> Iterator[Document]:
    is_array = re.match(rb"\[\s*\{", entry.stream.peek())
    return read_json(entry) if is_array else _json_lines(entry, entry.lines())


def read_json(entry: Entry) -> Iterator[Document]:
    """An array of records, one record, or JSON Lines under another name."""
    lines = dropwhile(lambda numbered: numbered[1].isspace(), entry.lines())
    head = list(islice(lines, 2))
    if len(head) == 2 and re.fullmatch(r"\s*\{.*\}\s*", head[0][1]):
        yield from _json_lines(entry, chain(head, lines))
    elif head:
        whole = io.StringIO()
        for _, line in chain(head, lines):
            entry.check_size(whole.tell() + whole.write(line))
        try:
            value = _parse(whole.getvalue(), entry, head[0][0])
            for place, record in enumerate(value if isinstance(value, list) else [value], 1):
                yield _document(record, f"{entry.id}:{place}", entry)
        except ValueError as error:
            raise OntokbError(f"record {place}: {error}", entry.name) from None
        except BrokenCorpusError as error:  # It may well be no corpus, so it costs only itself.
            raise OntokbError(*error.args) from None


def _json_lines(entry: Entry, lines: Iterator[tuple[int, str]]) -> Iterator[Document]:
    for number, line in lines:
        if not line.isspace():
            try:
                yield _document(_parse(line, entry, number), f"{entry.id}:{number}", entry)
            except ValueError as error:
                raise BrokenCorpusError(str(error), entry.name, number) from None


def _parse(text: str, entry: Entry, line: int) -> object:
    try:
        value = _decode(text.strip().lstrip("\ufeff"))
        if _ESCAPED_SURROGATE.search(text):  # Half an emoji cannot be stored.
            value = _decode(SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        cause = f"broken JSON: {error.msg.removesuffix(' at')}"
        raise BrokenCorpusError(cause, entry.name, line + error.lineno - 1, error.colno) from None
    except RecursionError:
        raise BrokenCorpusError("the JSON is nested too deeply", entry.name, line) from None
    return value


def _document(record: object, default_id: str, entry: Entry) -> Document:
    if not isinstance(record, dict):
        raise ValueError('expected an object such as {"text": "..."}')
    fields = {key.strip().lower(): value for key, value in record.items()}
    parts = []
    for name in entry.options.columns or ("text",):
        part = fields.get(name.lower(), ())
        if not isinstance(part, str | None):
            raise ValueError(
                f'expected a string in "{name}". The fields are: {", ".join(record)}. '
                "Name the one that holds the text with --column"
            )
        parts.append(part or "")
    text = "\n\n".join(parts)
    if "revid" in fields:
        text = _extracted(text.split("\n"))
    key, title = fields.get("id"), fields.get("title")
    return Document(
        key if key and isinstance(key, str) else default_id,
        text,
        title if title and isinstance(title, str) else None,
    )


def read_extracted(entry: Entry) -> Iterator[Document]:
    """WikiExtractor's default output."""
    attributes: dict[str, str] | None = None
    lines: list[str] = []
    size = 0
    for number, line in entry.lines():
        if line.startswith("<doc "):
            attributes = {"id": f"{entry.id}:{number}"} | dict(_ATTRIBUTE.findall(line))
            lines, size = [], 0
        elif line.startswith("</doc>") and attributes:
            title = html.unescape(attributes.get("title", ""))
            repeats_title = bool(lines) and html.unescape(lines[0]).strip() == title
            yield Document(attributes["id"], _extracted(lines[repeats_title:]), title or None)
            attributes = None
        elif not line.isspace():
            lines.append(line)
            entry.check_size(size := size + len(line))
    if attributes:
        raise OntokbError("the file is cut short: its last <doc> does not end", entry.name)


def _extracted(lines: list[str]) -> str:
    """WikiExtractor writes a paragraph on each line, and escapes HTML."""
    return _LINK.sub("", html.unescape("\n\n".join(filter(None, map(str.strip, lines)))))
