"""The hypernym hierarchy without its cycles, as OWL and SKOS need it."""

from collections import defaultdict

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ontokb.core.properties import KEY
from ontokb.rdf.dataset import Dataset

HYPERNYM = pl.col("relation") == "HYPERNYM_OF"
_PAIR = ("subject_id", "object_id")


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
        links = self._numbered(stated).group_by(_PAIR).agg(pl.col("confidence").max())
        self._dropped = _closing_cycles(links, self._ids.height)
        self.links = links.join(self._dropped, on=_PAIR, how="anti").select(_PAIR)
        """Hypernym and hyponym, as row numbers of the dataset's terms."""
        self._graph: _Graph | None = None
        data.cycle_edges = self._dropped.height

    def without_cycles(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The edges that stay, with their terms' `subject_id` and `object_id`."""
        dropped = self._dropped.with_columns(relation=pl.lit("HYPERNYM_OF"))
        return self._numbered(batch).join(
            dropped, on=[*_PAIR, "relation"], how="anti", maintain_order="left"
        )

    def chained(self, batch: pl.DataFrame, where: pl.Expr) -> pl.Series:
        """For some rows of `without_cycles`: are the terms the same, or one above the other?"""
        if self._graph is None:
            self._graph = _Graph()
            for upper, lower in self.links.iter_rows():
                self._graph.add(upper, lower)
        reaches = self._graph.reaches
        rows = batch.select(where, *_PAIR).iter_rows()
        return pl.Series(
            [asked and (reaches(a, b) or reaches(b, a)) for asked, a, b in rows], dtype=pl.Boolean
        )

    def _numbered(self, edges: pl.DataFrame) -> pl.DataFrame:
        for side in ("subject", "object"):
            ids = self._ids.rename({"lang": f"{side}_lang", "lemma": side, "id": f"{side}_id"})
            edges = edges.join(ids, on=[f"{side}_lang", side], maintain_order="left")
        return edges


def _closing_cycles(links: pl.DataFrame, terms: int) -> pl.DataFrame:
    """Add the links from the most confident down, and return those that would close a cycle."""
    upper, lower = (links[column].to_numpy() for column in _PAIR)
    matrix = coo_array((np.ones(links.height), (upper, lower)), shape=(terms, terms))
    _, component = connected_components(matrix, connection="strong")
    tangled = links.filter(component[upper] == component[lower])
    tangled = tangled.sort("confidence", *_PAIR, descending=[True, False, False]).select(_PAIR)
    graph, closing = _Graph(), []
    for above, below in tangled.iter_rows():
        if graph.reaches(below, above):
            closing.append((above, below))
        else:
            graph.add(above, below)
    return pl.DataFrame(closing, schema=tangled.schema, orient="row")
