"""Plain text, Markdown and HTML: one document to a file."""

import re
from collections.abc import Iterator
from typing import Any

lazy from markdown_it import MarkdownIt
lazy from resiliparse.extract.html2text import extract_plain_text
lazy from resiliparse.parse.html import HTMLTree

from ontokb.core.documents import Document
from ontokb.core.errors import require
from ontokb.readers.entry import Entry

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=\w+ ?[:=]).*?\n\1\n", re.DOTALL)
_FOOTNOTE = re.compile(r"\[\^\w+\]:?")
_FURNITURE = (
    "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo],"
    "[hidden], pre, sup.reference, .mw-editsection, .infobox, .navbox, .references"
)
_END = "\ufdd0" * 2  # The extractor drops white space, and a lone odd character.
_BLOCK_EDGE = re.compile(r"<(?=/?(?:p|div|li|d[td]|t[dh]|caption|section|h\d)[\s>])", re.IGNORECASE)


def read_plain(entry: Entry) -> Iterator[Document]:
    yield Document(entry.id, entry.text())


def read_markdown(entry: Entry) -> Iterator[Document]:
    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", entry.text()))
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    shown = {"text": None, "code_inline": None, "softbreak": " ", "hardbreak": " "}
    paragraphs = [
        "".join(shown[span.type] or span.content for span in block.children if span.type in shown)
        for block in blocks
        if block.children
    ]
    title = paragraphs[0] if paragraphs and blocks[0].tag == "h1" else None
    yield Document(entry.id, "\n\n".join(filter(None, map(str.strip, paragraphs))), title)


def read_html(entry: Entry) -> Iterator[Document]:
    yield main_content(parse_html(entry.text()), entry.id)


def parse_html(source: str) -> HTMLTree:
    require("resiliparse", "documents", "Reading HTML")
    # The extractor ends a block and a <br> alike, though only a block ends a sentence.
    return HTMLTree.parse(_BLOCK_EDGE.sub(f"{_END}<", source))


def select(page: HTMLTree, selector: str) -> list[Any]:
    # Sliced, because iterating over the library's own list takes quadratic time.
    return list(page.document.query_selector_all(selector)[:]) if page.document else []


def main_content(page: HTMLTree, name: str) -> Document:
    """The page without its menus, banners and notes. This takes them out of `page` too."""
    # The extractor takes any list near the top of the tree for a menu.
    for items in select(page, "ul:not(nav ul)"):
        if 2 * sum(map(_words, items.query_selector_all("a")[:])) < _words(items):
            division = items.parent.insert_before(page.create_element("div"), items)
            for attribute in items.attrs:
                division[attribute] = items[attribute]
            while items.first_child:
                division.append_child(items.first_child)
    text = extract_plain_text(
        page,
        main_content=True,
        list_bullets=False,
        alt_texts=False,
        skip_elements=_FURNITURE.split(","),
    )
    paragraphs = (" ".join(part.split()) for part in re.split(f"{_END}|\n\n", text))
    return Document(name, "\n\n".join(filter(None, paragraphs)), (page.title or "").strip() or None)


def _words(node: Any) -> int:
    return len(node.text.replace(_END, " ").split())
