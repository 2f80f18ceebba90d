"""Which reader a file needs, by its extension and its first bytes."""

import re
from collections.abc import Callable, Iterator

from ontokb.core.documents import Document
from ontokb.files.streams import format_suffix
from ontokb.readers import annotated, markup, mediawiki, office, pdf, records, structured
from ontokb.readers.entry import Entry

type Format = Callable[[Entry], Iterator[Document]]

_BY_SUFFIX: dict[str, Format] = {
    suffix: read
    for suffixes, read in {
        ".jsonl .ndjson": records.read_json_lines,
        ".json": records.read_json,
        ".md .markdown": markup.read_markdown,
        ".html .htm .xhtml": markup.read_html,
        ".pdf": pdf.read_pdf,
        ".docx": office.read_docx,
        ".doc .rtf .odt": office.read_converted,
        ".csv .xlsx": structured.read_table,
        ".ttl .nt .nq .trig .n3 .rdf .owl .jsonld": structured.read_literals,
        ".conllu": annotated.read_conllu,
    }.items()
    for suffix in suffixes.split()
}
_BY_CONTENT: dict[str, Format] = {
    r"%PDF-": pdf.read_pdf,
    r"(<\?xml[^>]*>\s*)?<mediawiki\b": mediawiki.read_dump,
    r"(<\?xml[^>]*>\s*)?<rdf:RDF\b": structured.read_literals,
    r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)\b": markup.read_html,
    r'<doc id="[^\n]*\btitle=[^\n]*\n(?!(<.*\n)*.*\t)': records.read_extracted,
    r'\{ *"': records.read_json_lines,
    r"(#.*\n\s*)*+1(-\d+)?(\t[^\t\n]+){2}\t(_|[A-Z]+)(\t[^\t\n]+){6}\n": annotated.read_conllu,
}
_UNLESS_CONTENT_SAYS: dict[str, Format] = {
    **dict.fromkeys((".txt", ".text"), markup.read_plain),
    **dict.fromkeys((".tsv", ".tab"), structured.read_table),
    **dict.fromkeys((".vrt", ".vert", ".conll", ".tagged"), annotated.read_columns),
}


def choose(entry: Entry, named_by_user: bool) -> Format | None:
    """None for a file that is no document. One that the user named is at least tried as text."""
    suffix = format_suffix(entry.name)
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    known = _UNLESS_CONTENT_SAYS.get(suffix)
    # Parts of a dump have names such as pages-articles1.xml-p1p41242.
    if not (known or named_by_user or not suffix or suffix.startswith(".xml")):
        return None
    head = entry.stream.peek()[:8192]
    # Every sign is ASCII, so this is enough for any of the encodings.
    start = head.decode("ascii", "replace").replace("\0", "").lstrip("\ufffd")
    start = re.sub("\r\n?", "\n", start).lstrip()
    for sign, read in _BY_CONTENT.items():
        if re.match(sign, start):
            return read
    if annotated.column_layout(start.split("\n")[:200]):
        return annotated.read_columns
    is_text = named_by_user or (not suffix and b"\0\0" not in head)
    return known or (markup.read_plain if is_text else None)
