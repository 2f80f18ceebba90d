"""PDF files, with their printed lines joined back into paragraphs."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

lazy import pypdfium2

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError, require
from ontokb.readers.entry import Entry

# PDFium marks a hyphen at a line's end with a control character, and drops the line end.
_PRINTED = {"\x02": "-\n", "\ufffe": "-\n", "\xad": "-"} | dict(
    zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
_UNPRINTED = re.compile(rf"[\0-\t\v-\x1f{''.join(_PRINTED)}]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])(\w[\w-]*+)(?<=\w-)\n(-?)(\w[\w-]*+)")
# TeX's older fonts print an accent as a character of its own, beside its letter.
_ACCENTS = dict(zip("`´ˆ˜¨¸", "\u0300\u0301\u0302\u0303\u0308\u0327", strict=True))
_LOOSE_ACCENT = re.compile(r"([´ˆ˜¨]|(?<=\w)`|`(?=[aeE]\s))([aeiıouAEIOU])|([cC]) ?¸ ?|¸([cC])")
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_MARGIN = 2
"""Lines at the top and at the foot of a page, among which running heads are looked for."""


def read_pdf(entry: Entry) -> Iterator[Document]:
    require("pypdfium2", "documents", "Reading PDF")
    try:
        with closing(pypdfium2.PdfDocument(entry.data())) as pdf:
            title = pdf.get_metadata_value("Title")
            pages, size = [], 0
            for page in pdf:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                text = _UNPRINTED.sub(
                    lambda mark: _PRINTED.get(mark[0], " "), text.replace("\r", "")
                )
                if _ACCENT.search(text):
                    text = _LOOSE_ACCENT.sub(_accented, text)
                entry.check_size(size := size + len(text))
                pages.append([line.strip() for line in text.split("\n") if line.strip()])
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        cause = "encrypted. Save a copy with no password" if locked else "damaged, or no PDF"
        raise OntokbError(f"the file is {cause}", entry.name) from None
    lines = _without_running_heads(pages)
    if not lines:
        cause = "the PDF has no text, so it is probably scanned. Run OCR on it first"
        raise OntokbError(cause, entry.name)
    yield Document(entry.id, _unwrap(lines), title or None)


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    seen = Counter(s for page in pages for s in set(map(shape, page[:_MARGIN] + page[-_MARGIN:])))
    heads = {s for s, n in seen.items() if n >= max(2, len(pages) / 3) and not s.endswith(".")}
    heads.add("0")
    return [
        line
        for page in pages
        for place, line in enumerate(page)
        if _MARGIN <= place < len(page) - _MARGIN or shape(line) not in heads
    ]


def _accented(match: re.Match[str]) -> str:
    letter = (match[2] or match[3] or match[4]).replace("ı", "i")
    return unicodedata.normalize("NFC", letter + _ACCENTS[match[1] or "¸"])


def _unwrap(lines: list[str]) -> str:
    """A paragraph ends at a short line, unless the sentence plainly goes on."""
    # The length of the line that holds the median character: formulas and cells count for little.
    lengths = sorted(map(len, lines))
    width = lengths[bisect_left(list(accumulate(lengths)), sum(lengths) / 2)]
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        short = len(line) < width * (0.9 if line.endswith((".", "!", "?")) else 0.65)
        goes_on = following[:1].islower() or line.endswith(("-", ","))
        parts.append(line + ("\n\n" if short and not goes_on else "\n"))
    text = "".join(parts)
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def rejoin(match: re.Match[str]) -> str:
        left, repeated_hyphen, right = match[1][:-1], match[2], match[3]
        if (left + right).lower() in words and not repeated_hyphen:
            return left + right
        is_compound = (
            repeated_hyphen
            or f"{left}-{right}".lower() in words
            or (left[-1].islower() and not right[0].islower())
            or left[-1].isdigit()
            or (len(left) > 4 and {left.lower(), right.lower()} <= words)
        )
        return f"{left}-{right}" if is_compound else left + right

    paragraphs = _BROKEN_WORD.sub(rejoin, text).strip().split("\n\n")
    return "\n\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)
