"""The hypernym hierarchy without its cycles, as OWL and SKOS need it."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ontokb.core.properties import KEY
from ontokb.rdf.dataset import Dataset

HYPERNYM = pl.col("relation") == "HYPERNYM_OF"
PAIR = ("subject_id", "object_id")
_BITS = 2048


class _Graph:
    def __init__(self) -> None:
        self._down: defaultdict[int, set[int]] = defaultdict(set)
        self._up: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, upper: int, lower: int) -> None:
        self._down[upper].add(lower)
        self._up[lower].add(upper)

    def reaches(self, upper: int, lower: int) -> bool:
        """Search from both ends, always on the side that has seen less."""
        near, far = ({upper}, [upper], self._down), ({lower}, [lower], self._up)
        while near[1] and far[1] and upper != lower:
            if len(near[0]) + len(near[2][near[1][-1]]) > len(far[0]) + len(far[2][far[1][-1]]):
                near, far = far, near
            seen, waiting, steps = near
            new = steps[waiting.pop()] - seen
            if not new.isdisjoint(far[0]):
                return True
            seen |= new
            waiting.extend(new)
        return upper == lower


class Hierarchy:
    """Drops the least confident edge of each cycle, and counts those in `data.cycle_edges`."""

    def __init__(self, data: Dataset) -> None:
        self._ids = data.terms.with_row_index("id").select("lang", "lemma", "id")
        schema = dict.fromkeys(KEY, pl.String) | {"confidence": pl.Float64}
        stated = pl.concat(
            [pl.DataFrame(schema=schema)]
            + [batch.filter(HYPERNYM).select(*schema) for batch in data.spool.columns(*schema)]
        )
        links = self._numbered(stated).group_by(PAIR).agg(pl.col("confidence").max())
        self._dropped = _closing_cycles(links, self._ids.height)
        self.links = links.join(self._dropped, on=PAIR, how="anti").select(PAIR)
        """Hypernym and hyponym, as row numbers of the dataset's terms."""
        data.cycle_edges = self._dropped.height

    def without_cycles(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The edges that stay, with their terms' `subject_id` and `object_id`."""
        dropped = self._dropped.with_columns(relation=pl.lit("HYPERNYM_OF"))
        return self._numbered(batch).join(
            dropped, on=[*PAIR, "relation"], how="anti", maintain_order="left"
        )

    def chained(self, data: Dataset, where: pl.Expr) -> pl.DataFrame:
        """The pairs of ids, in both orders, of the given edges that run along a hypernym chain."""
        pairs = [self._numbered(b.filter(where)).select(PAIR) for b in data.spool.columns(*KEY)]
        asked = _both_ways(pl.concat([self.links.clear(), *pairs]))
        looped = asked.filter(pl.col("subject_id") == pl.col("object_id"))
        return _both_ways(pl.concat([looped, *_descending(self.links, asked)]))

    def _numbered(self, edges: pl.DataFrame) -> pl.DataFrame:
        for side in ("subject", "object"):
            ids = self._ids.rename({"lang": f"{side}_lang", "lemma": side, "id": f"{side}_id"})
            edges = edges.join(ids, on=[f"{side}_lang", side], maintain_order="left")
        return edges


def _closing_cycles(links: pl.DataFrame, terms: int) -> pl.DataFrame:
    """Add the links from the most confident down, and return those that would close a cycle."""
    upper, lower = (links[column].to_numpy() for column in PAIR)
    matrix = coo_array((np.ones(links.height), (upper, lower)), shape=(terms, terms))
    _, component = connected_components(matrix, connection="strong")
    tangled = links.filter(component[upper] == component[lower])
    tangled = tangled.sort("confidence", *PAIR, descending=[True, False, False]).select(PAIR)
    graph, closing = _Graph(), []
    for above, below in tangled.iter_rows():
        if graph.reaches(below, above):
            closing.append((above, below))
        else:
            graph.add(above, below)
    return pl.DataFrame(closing, schema=tangled.schema, orient="row")


def _both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs, pairs.select(subject_id="object_id", object_id="subject_id")]).unique()


def _descending(links: pl.DataFrame, pairs: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The pairs whose first term is above the second.

    A term's ancestors are bits of an integer, a few thousand at a time to bound the memory.
    """
    parents = dict(links.group_by("object_id").agg("subject_id").iter_rows())
    top_down = list(TopologicalSorter(parents).static_order())
    pairs = pairs.join(links, on="subject_id", how="semi").join(links, on="object_id", how="semi")
    for uppers in pairs.select("subject_id").unique().iter_slices(_BITS):
        bit = {upper: 1 << place for place, upper in enumerate(uppers["subject_id"])}
        above: dict[int, int] = {}
        for term in top_down:
            bits = bit.get(term, 0)
            for parent in parents.get(term, ()):
                bits |= above[parent]
            above[term] = bits
        asked = pairs.join(uppers, on="subject_id", how="semi")
        yield asked.filter([bool(above[lower] & bit[upper]) for upper, lower in asked.iter_rows()])
