"""XML as a stream of elements. No DTD or external entity is ever fetched."""

from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from xml.parsers import expat

from ontokb.core.errors import OntokbError

type Start = Callable[[str, dict[str, str], int], None]
type End = Callable[[str, str], None]


def walk(stream: BufferedReader, path: Path, start: Start, end: End) -> None:
    """Call `start(tag, attributes, line)` and `end(tag, text)` for each element.

    A `KeyError` in `start` is reported as an attribute that the element lacks.
    """
    parser = expat.ParserCreate()
    text: list[str] = []

    def opened(tag: str, attributes: dict[str, str]) -> None:
        text.clear()
        try:
            start(tag, attributes, parser.CurrentLineNumber)
        except KeyError as key:
            raise OntokbError(f"<{tag}> has no {key}", path, parser.CurrentLineNumber) from None

    parser.buffer_text = True
    parser.StartElementHandler = opened
    parser.CharacterDataHandler = text.append
    parser.EndElementHandler = lambda tag: end(tag, "".join(text))
    try:
        parser.ParseFile(stream)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = expat.ErrorString(parser.ErrorCode) if parser.ErrorCode else error
        raise OntokbError(f"not valid XML: {cause}", path, parser.CurrentLineNumber) from None
