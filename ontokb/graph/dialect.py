"""Neo4j's Cypher, rewritten where Ladybug spells it otherwise or is stricter."""

import re
from collections.abc import Callable
from functools import lru_cache

from ontokb.core.properties import PROPERTIES
from ontokb.graph.guard import masked
from ontokb.graph.store import Parameters

NO_EDGES = "_NONE"
"""An empty table with every property, which stands for a relation that has no edges."""

_WORDNET = ("HAS_SENSE", "SYNSET_LINK")
_TAKEN = ("TERM", "SOURCE", "SYNSET", *_WORDNET)
_TYPES = r"(-\s*\[\s*\w*\s*:)([\w\s|`]+)"
_TERM = r":Term \{lemma: \$(\w+), lang: \$(\w+)\}"
_BALANCED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
_QUANTIFIED = r"-\[(\w*)([\w\s:|]*?)(?:\s+WHERE\s((?:[^][]|\[[^][]*\])*))?\](->?)\{(\d+),\s*(\d+)\}"
_SHORTEST_PATH = (
    r"shortestPath\s*\(\s*(\([^()]*\)[^*]*)\*\s*1?(?:\.\.)?(\d*)(\s*\][->\s]*\([^()]*\))\s*\)"
    rf"(?:\s*WHERE\s+all\((\w+)\s+IN\s+relationships\(\w+\)\s+WHERE\s({_BALANCED})\))?"
)


def _each(edge: str, test: str) -> str:
    return f" ({edge}, _ | WHERE {test})" if test else ""


_SPELLINGS: tuple[tuple[str, Callable[..., str]], ...] = (
    (
        _SHORTEST_PATH,
        lambda start, most, end, edge, test: (
            f"{start}* SHORTEST 1..{most or 30}{_each(edge, test)}{end}{' WHERE true' * bool(test)}"
        ),
    ),
    (
        r"\[(\w+)\s+IN\s+((?:nodes|relationships)\(\w+\))\s*\|\s*\1\.(\w+)\]",
        lambda _, items, name: f"properties({items}, '{name}')",
    ),
    (
        r"\[(\w+)\s+IN\s+(relationships\(\w+\))\s*\|\s*type\(\1\)\]",
        lambda _, items: f"properties({items}, '_label')",
    ),
    # In Neo4j, a path never repeats an edge.
    (r"(-\[[\w\s:|`]*\*)(?=\s*[\d.\]])", lambda start: f"{start} TRAIL "),
    # Ladybug holds only current loads.
    (r"AND coalesce\(\w+\.load, ''\) IN \$\w*loads\b", lambda: ""),
    (r"\b((?:EXISTS|COUNT)\s*\{)(?=\s*\()", lambda start: f"{start} MATCH "),
    (rf"(?<![.\w])head\(({_BALANCED})\)", lambda items: f"list_extract({items}, 1)"),
    (rf"(?<![.\w])last\(({_BALANCED})\)", lambda items: f"list_extract({items}, -1)"),
    # Ladybug counts from 1.
    (r"(?<=[\w)\]])(?<!\bIN)\[(\d+)\]", lambda index: f"[{int(index) + 1}]"),
    (r"(?<=[\w)\]])\[(\d*)\.\.(\d+)\]", lambda start, end: f"[{int(start or 0) + 1}:{end}]"),
    (
        r"(?<![.\w])(substring|labels|toString|toInteger|toFloat|split)\s*\(",
        lambda f: f"neo4j_{f}(",
    ),
)


def table(relation: str) -> str:
    """A relation's table. Tables of nodes and of edges share their names, in any letter case."""
    return f"_{relation}" if relation in _TAKEN else relation


def keyed(query: str, parameters: Parameters) -> dict[str, object]:
    """The parameters, and the primary key of each term that the translation looks up by it."""
    pairs = re.findall(_TERM, query)
    keys = {f"ontokb_{a}_{b}": f"{parameters.get(b)}:{parameters.get(a)}" for a, b in pairs}
    return {**parameters, **keys}


@lru_cache(256)
def translated(query: str) -> str:
    # Neo4j sees for itself that a path of which only the least length matters may be a shortest.
    is_nearest = "min(length(p))" in query and len(re.findall(r"\bp\b", masked(query))) == 2

    def repeated(edge: str, types: str, test: str, arrow: str, least: str, most: str) -> str:
        kind = "SHORTEST" if is_nearest and least == "1" else "TRAIL"
        return f"-[{types}* {kind} {least}..{most}{_each(edge, test)}]{arrow}"

    for pattern, spelling in ((_QUANTIFIED, repeated), *_SPELLINGS):
        query = _rewritten(query, pattern, spelling)
    query = _retyped(query, lambda names: [*_tables(n) for n in names])
    # Only the primary key has an index.
    return _rewritten(query, _TERM, lambda a, b: f":Term {{ontokb_id: $ontokb_{a}_{b}}}")


def mended(query: str, error: str) -> str:
    """The query, rewritten to avoid this error if Neo4j would have answered it."""
    if "Cannot evaluate expression with type PROPERTY" in error:
        # Ladybug loses a path's contents in `ORDER BY … LIMIT`, unless a `WITH` has projected them.
        return _rewritten(query, r"(?:WITH \* )?(?<![.:$`\w])RETURN\b", lambda: "WITH * RETURN")
    # A type or a property that no edge has is empty.
    if found := re.search(r"Table (\w+) does not exist", error):
        absent = found[1]
        return _retyped(query, lambda names: [NO_EDGES if n == absent else n for n in names])
    if found := re.search(r"Cannot find property (\w+) for (\w+)", error):
        name, variable = found.groups()
        widened = _retyped(query, lambda names: [*names, NO_EDGES])
        if name in PROPERTIES and widened != query:
            return widened
        return _rewritten(query, rf"\b{variable}\.{name}\b", lambda: "CAST(NULL AS STRING)")
    return query


@lru_cache(256)
def column_names(query: str) -> list[str]:
    """As Neo4j names them: by the alias, or else by the expression as it is written."""
    code, depth = "", 0
    for character in masked(query):
        depth += (character in "([{") - (character in ")]}")
        code += "_" if depth else character
    clause = re.search(
        r"(?is)(?<![.\w$])RETURN\s+(?:DISTINCT\s)?(.*?)(?:\s(?:ORDER\s+BY|SKIP|LIMIT|UNION)\s|$)",
        code,
    )
    names = []
    for item in re.compile("[^,]+").finditer(code, *clause.span(1)) if clause else ():
        alias = re.search(r"(?i)\sAS\s", item[0])
        name = query[item.start() + (alias.end() if alias else 0) : item.end()].strip()
        names.append(name.strip("`") if alias else name)
    return names


def _tables(edge_type: str) -> list[str]:
    return [edge_type, table(edge_type)] if edge_type in _WORDNET else [table(edge_type)]


def _retyped(query: str, change: Callable[[list[str]], list[str]]) -> str:
    def retype(start: str, types: str) -> str:
        names = dict.fromkeys(change([name.strip("` \n") for name in types.split("|")]))
        return start + "|".join(f"`{name}`" for name in names)

    return _rewritten(query, _TYPES, retype)


def _rewritten(query: str, pattern: str, spelling: Callable[..., str]) -> str:
    """Replace each match outside strings by what `spelling` makes of its groups."""
    matches = list(re.finditer(pattern, masked(query), re.IGNORECASE | re.DOTALL))
    for match in reversed(matches):
        groups = (query[slice(*match.span(i + 1))] for i in range(match.re.groups))
        query = query[: match.start()] + spelling(*groups) + query[match.end() :]
    return query
