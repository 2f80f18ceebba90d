"""MediaWiki XML dumps, a page at a time."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.files.streams import as_text
from ontokb.readers.entry import Entry
from ontokb.readers.wikitext import prose

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:disambig(?:uation|ua)?|desambig(?:uação)?|dab|hndis|geodis)\s*[|}]", re.IGNORECASE
)
_FILES_AND_CATEGORIES = ("6", "14")


def read_dump(entry: Entry) -> Iterator[Document]:
    """Each article's last revision, with its page id."""
    lead = entry.options.lead or entry.options.first_sentence
    prefixes: dict[str | None, str] = {}
    wikitext = ""
    events = ElementTree.iterparse(as_text(entry.stream, entry.name), ("start", "end"))
    try:
        _, root = next(events)
        space = root.tag.removesuffix("mediawiki")
        for event, element in events:
            if event == "start":
                continue
            tag = element.tag.removeprefix(space)
            if tag == "namespace" and element.text:
                prefixes[element.get("key")] = f"{element.text.lower()}:"
            elif tag == "revision":
                wikitext = element.findtext(f"{space}text", "")
                entry.check_size(len(wikitext))
                element.clear()
            elif tag == "page":
                title = element.findtext(f"{space}title", "")
                if (
                    element.findtext(f"{space}ns", "0") == "0"
                    and not title.lower().startswith(tuple(prefixes.values()))
                    and element.find(f"{space}redirect") is None
                    and not wikitext.lstrip().startswith("#")
                    and not _DISAMBIGUATION.search(wikitext)
                ):
                    unseen = tuple(filter(None, map(prefixes.get, _FILES_AND_CATEGORIES)))
                    key = element.findtext(f"{space}id") or title
                    yield Document(key, prose(wikitext, lead, unseen), title)
                wikitext = ""
                root.clear()
    except ElementTree.ParseError as error:
        cause = f"the dump is damaged or cut short: {error.msg.partition(':')[0]}"
        raise OntokbError(cause, entry.name, error.position[0]) from None
