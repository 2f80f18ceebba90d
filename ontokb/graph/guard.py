"""The check that a user's query only reads the graph.

Each engine refuses writes by itself, but would still read and write files, or fetch addresses.
"""

import re
from collections.abc import Container

from ontokb.core.errors import OntokbError

_NOT_CODE = re.compile(
    r"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?P<name>`[^`]*`)|//[^\r\n]*|/\*.*?\*/""",
    re.DOTALL,
)
_READS = re.compile(r"\s*(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b", re.IGNORECASE)
_REFUSED = re.compile(
    r"""(?<![.:$`\w])(?:CREATE|MERGE|INSERT|DELETE|SET|REMOVE|FOREACH)\b(?!\s*:)
      | LOAD\W*(?:FROM|CSV|WITH\W*HEADERS)
      | (?<![A-Z_])CALL\b(?!\s*[{(])
      | \bapoc\W*\.""",
    re.IGNORECASE | re.VERBOSE,
)


def masked(query: str) -> str:
    """A query of the same length, with comments blanked and the inside of each string hidden."""

    def hide(found: re.Match[str]) -> str:
        if found["text"]:
            return "'" + "_" * (len(found[0]) - 2) + "'"
        return found["name"] or " " * len(found[0])

    return _NOT_CODE.sub(hide, query)


def read_only(query: str, parameters: Container[str]) -> str:
    """The query without its comments, if it is one statement that only reads."""
    # Neo4j expands these escapes before it parses, so one could stand for a quote or a keyword.
    if "\0" in query or re.search(r"\\u+00[0-7]", query, re.IGNORECASE):
        raise OntokbError(r"write ASCII characters in a query as themselves, not as \u escapes")
    query = _NOT_CODE.sub(lambda m: m["text"] or m["name"] or " ", query).strip().rstrip("; \n")
    code = masked(query)
    if not code:
        raise OntokbError("the query is empty. Try: MATCH (t:Term) RETURN t.lemma LIMIT 5")
    if ";" in code:
        raise OntokbError("give one statement at a time")
    refused = _REFUSED.search(code)
    if refused or not _READS.match(code):
        word = refused[0] if refused else code.split()[0]
        raise OntokbError(
            f"{word[:30]} is not allowed: queries are read-only, and begin with MATCH, WITH, "
            "UNWIND or RETURN"
        )
    # Ladybug would take a missing one for null.
    for name in re.findall(r"\$(\w+)", code):
        if name not in parameters:
            raise OntokbError(f"the query needs a value for ${name}: --param {name}=…")
    return query
