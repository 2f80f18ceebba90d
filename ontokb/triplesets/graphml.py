"""GraphML, for Gephi, yEd, Cytoscape and NetworkX: a node for each term, and typed edges."""

from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path

import polars as pl

from ontokb.core.properties import PROPERTIES
from ontokb.files.output import writing
from ontokb.triplesets.checking import ENDS
from ontokb.triplesets.markup import walk
from ontokb.triplesets.parts import Part
from ontokb.triplesets.tabular import with_lists_as_text

_NODE_KEYS = {"label": str, "lang": str}
_EDGE_KEYS = {"relation": str, "source": str, **PROPERTIES}
_TYPES = {str: "string", list: "string", int: "long", float: "double"}
# Gephi and NetworkX keep `source` for the node at which an edge starts.
_RENAMED = {"source": "source_name"}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def write_graphml(batches: Iterable[pl.DataFrame], path: Path) -> int:
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{name}" for="{owner}" attr.name="{_RENAMED.get(name, name)}" '
            f'attr.type="{_TYPES[kind]}"/>'
            for owner, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS))
            for name, kind in keys.items()
        ),
        '<graph edgedefault="directed">\n',
    ]
    nodes = pl.DataFrame(schema={"node": pl.UInt32, "lang": pl.String, "label": pl.String})
    count = 0
    with writing(path) as stream:
        stream.write("\n".join(head).encode())
        for edges in map(with_lists_as_text, batches):
            terms = pl.concat(edges.select(lang=f"{end}_lang", label=end) for end in ENDS)
            new = terms.unique(maintain_order=True).join(
                nodes, on=("lang", "label"), how="anti", maintain_order="left"
            )
            new = new.with_row_index("node", nodes.height)
            nodes = pl.concat([nodes, new])
            for end in ENDS:
                numbers = nodes.rename({"node": f"{end}_node", "lang": f"{end}_lang", "label": end})
                edges = edges.join(numbers, on=(f"{end}_lang", end), maintain_order="left")
            opening = pl.format('<edge source="n{}" target="n{}">', "subject_node", "object_node")
            stream.write(_elements(new, pl.format('<node id="n{}">', "node"), _NODE_KEYS, "node"))
            stream.write(_elements(edges, opening, _EDGE_KEYS, "edge"))
            count += edges.height
        stream.write(b"</graph>\n</graphml>\n")
    return count


def _elements(table: pl.DataFrame, opening: pl.Expr, keys: Iterable[str], tag: str) -> bytes:
    def data(key: str) -> pl.Expr:
        text = pl.col(key).cast(pl.String)
        if table.schema[key] == pl.String:
            text = text.str.replace_many(_ESCAPES).str.replace_all(_NOT_XML, " ")
        return pl.format(f'<data key="{key}">{{}}</data>', text)

    used = (data(key) for key in keys if table[key].null_count() < table.height)
    lines = pl.concat_str(opening, *used, pl.lit(f"</{tag}>\n"), ignore_nulls=True)
    return str(table.select(lines.str.join()).item()).encode()


def read_graphml(stream: BufferedReader, path: Path) -> Part:
    """A node is called by its `lemma`, `label`, `name` or id, and an edge likewise."""
    graph = _Graph()
    walk(stream, path, graph.start, graph.end)
    nodes = _table(graph.nodes, "id", "lemma", "label", "name", "lang").select(
        "id", "lang", term=pl.coalesce("lemma", "label", "name", "id")
    )
    stated = set().union(*graph.edges) & PROPERTIES.keys()
    edges = _table(graph.edges, "from", "to", "line", "relation", "label", "type", *stated)
    rows = edges.with_columns(
        pl.col("line").cast(pl.UInt32), relation=pl.coalesce("relation", "label", "type")
    )
    for end, side in zip(ENDS, ("from", "to"), strict=True):
        named = nodes.unique("id").rename({"id": side, "term": end, "lang": f"{end}_lang"})
        rows = rows.join(named, on=side, maintain_order="left")
    return Part(rows.drop("from", "to", "label", "type"), undefined=edges.height - rows.height)


def _table(records: list[dict[str, str]], *names: str) -> pl.DataFrame:
    return pl.DataFrame(
        {name: [r.get(name) for r in records] for name in names}, dict.fromkeys(names, pl.String)
    )


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[dict[str, str]] = []
        self.edges: list[dict[str, str]] = []
        self._names: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self._record: dict[str, str] = {}
        self._key = ""

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if tag == "data":
            self._key = self._names.get(attributes["key"], "")
        elif tag == "edge":
            ends = {"from": attributes["source"], "to": attributes["target"], "line": str(line)}
            self._record = self._defaults[tag] | ends
            self.edges.append(self._record)
        elif tag == "node":
            self._record = self._defaults[tag] | {"id": attributes["id"]}
            self.nodes.append(self._record)
        elif tag == "key":
            self._key = self._names[attributes["id"]] = attributes.get("attr.name", "").lower()
            self._record = self._defaults.get(attributes.get("for", ""), {})

    def end(self, tag: str, text: str) -> None:
        if (
            tag in ("data", "default")
            and text.strip()
            and self._key not in ("id", "from", "to", "line")
        ):
            self._record[self._key] = text
        elif tag in ("node", "edge", "key"):
            self._record = {}
