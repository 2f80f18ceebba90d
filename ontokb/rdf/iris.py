"""IRIs that are stable, readable, and different for different terms."""

import re
from urllib.parse import unquote

lazy import polars as pl
lazy from pyoxigraph import NamedNode

from ontokb.core.errors import OntokbError

# Ranges instead of Unicode classes, which would move an IRI with each version of Unicode.
_RESERVED = "[^A-Za-z0-9.'+\u00c0-\u1fff\u3040-\ud7a3-]"
# Parsers would resolve `.` and `..` as steps of a path, so these gain a `~`.
_DOTS = r"^\.\.?$"


def checked_base(base: str) -> str:
    """An absolute IRI, ready for a path to follow it."""
    base += "" if base.endswith(("/", "#", ":")) else "/"
    try:
        NamedNode(base + "term")
    except ValueError:
        raise OntokbError(
            f"the base '{base}' is no absolute IRI. Try one like https://example.org/kb/"
        ) from None
    return base


def _escaped(character: str) -> str:
    return "_" if character == " " else "".join(f"%{byte:02X}" for byte in character.encode())


def segment(text: str) -> str:
    """Any text as one step of a path."""
    escaped = re.sub(_RESERVED, lambda found: _escaped(found[0]), text)
    return re.sub(_DOTS, r"\g<0>~", escaped)


def segments(texts: pl.Series) -> pl.Series:
    """`segment` for a column."""
    reserved = texts.str.extract_all(_RESERVED).explode().drop_nulls().unique().to_list()
    if reserved:
        texts = texts.str.replace_many(reserved, [_escaped(character) for character in reserved])
    return texts.str.replace(_DOTS, "${0}~")


def text_of(step: str) -> str:
    """Undo `segment`, even if a client has percent-encoded more of it."""
    return unquote(step.removesuffix("~").replace("_", " "))


def term_path(lang: str, lemma: str) -> str:
    """Where a term is, under any base."""
    return f"term/{segment(lang)}/{segment(lemma)}"


def source_path(name: str) -> str:
    return f"source/{segment(name)}"
