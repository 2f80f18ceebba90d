"""What readers yield and annotation takes."""

from typing import NamedTuple


class Document(NamedTuple):
    """A text, in which a blank line separates paragraphs."""

    id: str
    text: str
    title: str | None = None
    lang: str | None = None
    tagged: tuple[tuple[TaggedToken, ...], ...] | None = None
    """Its sentences, if the file was already annotated."""


class TaggedToken(NamedTuple):
    """A token of an annotated file: its place in the text, and its Universal Dependencies tags."""

    start: int
    end: int
    lemma: str
    pos: str
    morph: str = ""
