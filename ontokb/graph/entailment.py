"""Which hypernyms a reference implies through a chain.

Asking Cypher for a path for each triple takes minutes where the reference has cycles, as
dictionaries do. Here each cycle becomes one node, and each node gets a bit set of what is above it.
"""

from collections import defaultdict
from functools import reduce
from graphlib import TopologicalSorter
from operator import or_

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

_BITS = 16_384
"""How many hypernyms are followed at once, which bounds the memory."""


def implied(asked: pl.DataFrame, links: pl.DataFrame, senses: pl.DataFrame | None) -> pl.DataFrame:
    """The rows of `asked` for which links lead from `start` down to `end`.

    With `senses`, which take a term (`start`) to a synset (`end`), the links are between synsets.
    """
    if asked.is_empty() or links.is_empty():
        return asked.clear()
    nodes = _condensed(links)
    places = nodes if senses is None else senses.join(nodes, left_on="end", right_on="name")
    places = places.select(pl.first().alias("name"), "node")
    questions = _placed(asked, places)
    chains = _placed(links, nodes).select("top", "bottom").unique()
    parents = defaultdict(list)
    for top, bottom in chains.iter_rows():
        parents[bottom].append(top)
    tops = set(chains["top"])
    inner = {node: [top for top in parents[node] if top != node] for node in tops}
    downwards = list(TopologicalSorter(inner).static_order())

    questions = questions.filter(pl.col("top").is_in(tops))
    questions = questions.with_columns(bit=pl.col("top").rank("dense") - 1)
    found = [asked.clear()]
    for _, part in questions.group_by(turn=pl.col("bit") // _BITS):
        bits = {top: 1 << bit % _BITS for top, bit in part.select("top", "bit").unique().rows()}
        at_or_above: dict[int, int] = {}
        for node in downwards:
            at_or_above[node] = reduce(
                or_, (at_or_above[p] for p in inner[node]), bits.get(node, 0)
            )
        answers = [
            any(at_or_above[parent] & bits[top] for parent in parents[bottom])
            for top, bottom in part.select("top", "bottom").iter_rows()
        ]
        found.append(part.filter(answers).select("start", "end"))
    return pl.concat(found).unique()


def _condensed(links: pl.DataFrame) -> pl.DataFrame:
    """A `node` for each `name`, which the names on a cycle share."""
    names = pl.concat([links["start"], links["end"]]).unique().to_frame("name")
    ends = _placed(links, names.with_row_index("node"))
    cells = (ends["top"].to_numpy(), ends["bottom"].to_numpy())
    graph = coo_array((np.ones(ends.height), cells), shape=(names.height,) * 2)
    return names.with_columns(node=connected_components(graph, connection="strong")[1])


def _placed(pairs: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """Add each node of `start` as `top`, and of `end` as `bottom`."""
    pairs = pairs.join(places.select(start="name", top="node"), "start")
    return pairs.join(places.select(end="name", bottom="node"), "end")
