"""RDF files as tables of statements. Nothing that a file points to is fetched."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from pathlib import Path

import polars as pl
from pyoxigraph import RdfFormat, parse, serialize

from ontokb.core.errors import OntokbError
from ontokb.files.streams import as_text, format_suffix

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_OPENINGS = {
    RdfFormat.RDF_XML: r"(?s)\A\s*<.*<?rdf:RDF\b",
    RdfFormat.JSON_LD: r'(?s)\A\s*[\[{].*"@(context|id|graph)"\s*:',
    RdfFormat.TRIG: r"(?im)^[ \t]*(@?(prefix\s+\S*:|base)\s*<|(<\w+:\S*>|_:\S+)\s+(<\w+:\S*>|a)\s)",
}
# The parser expands entities without limit, so a few lines of these would fill the memory.
_MULTIPLYING_ENTITY = r"<!ENTITY([^<&]*&(?!amp;|#)[^<&;]*;){2}"
_BATCH = 100_000
_STATEMENT = (
    r"^<?(?<subject>[^ >]+)>? <(?<predicate>[^>]+)> "
    r'(?:<?(?<object>[^ >"]+)>?|(?<text>".*")(?:@(?<lang>[^ ]+)|\^\^[^ ]+)?)(?: [<_][^ "]+)? \.$'
)


def syntax(opening: str, path: Path) -> RdfFormat | None:
    """What a file's name or, failing that, its first lines say it is; None if it is no RDF."""
    shown = (found for found, mark in _OPENINGS.items() if re.search(mark, opening))
    return SYNTAXES.get(format_suffix(path)) or next(shown, None)


def read_statements(stream: BufferedReader, path: Path) -> Iterator[pl.DataFrame]:
    """Batches of `subject`, `predicate`, and either `object` or a literal's `text` and `lang`."""
    recoded = as_text(stream, str(path)).detach()
    assert isinstance(recoded, BufferedReader)
    opening = recoded.peek().decode(errors="ignore")
    found = syntax(opening, path)
    if found is None:
        raise OntokbError("expected RDF: Turtle, N-Triples, RDF/XML or JSON-LD", path)
    if found == RdfFormat.RDF_XML and re.search(_MULTIPLYING_ENTITY, opening):
        raise OntokbError("an XML entity may refer to at most one other", path)
    quads = parse(recoded, found, base_iri="file:///", rename_blank_nodes=True)
    try:
        # Through N-Quads, so that Python never handles a statement's terms.
        while lines := serialize(islice(quads, _BATCH), format=RdfFormat.N_QUADS):
            statements = pl.Series([lines.decode()]).str.split("\n").explode()
            table = statements.str.extract_groups(_STATEMENT).struct.unnest().drop_nulls("subject")
            yield table.with_columns(pl.col("text").str.json_decode(pl.String))
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)
        raise OntokbError(f"not valid {found.name}: {cause}", path, error.lineno) from None
