"""A source against a reference, by `cypher/stores/compare.cypher`."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import polars as pl

from ontokb.core.properties import KEY
from ontokb.core.relations import Inventory
from ontokb.core.sources import Selection
from ontokb.graph.classes import Comparison, Counts
from ontokb.graph.entailment import implied
from ontokb.graph.statements import statements
from ontokb.graph.store import Row, View
from ontokb.graph.tables import selected

_CHAINED = "HYPERNYM_OF"
_PAIR = ("start", "end")


class Comparer:
    """Compares the one source that `selection` names."""

    def __init__(
        self, view: View, inventory: Inventory, selection: Selection, reference: str
    ) -> None:
        self._view, self._selection = view, selection
        self._reference = view.catalogue.named(reference)
        alike = [
            f"{one.type} {other.type}"
            for one, other in permutations(inventory.relations.values(), 2)
            if one.family and one.family == other.family
        ]
        # Ladybug cannot tell the type of an empty list.
        self._parameters = view.catalogue.scope(selection) | {
            "reference": self._reference.source.name,
            "reference_loads": ["", self._reference.id],
            "alike": ["", *alike],
            "symmetric": ["", *inventory.symmetric],
        }

    def counts(self) -> Comparison:
        # Neo4j gives each query one processor.
        with ThreadPoolExecutor(1) as aside:
            covered = aside.submit(self._rows, "covered")
            related = self._rows("related", listed=False)
            entailed = self._entailed(related).height
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for row in covered.result():
            counts[row["relation"]][row["class"].replace("both", "C3")] += row["triples"]
        for row in related:
            count, triples = counts[row["relation"]], row["triples"]
            count[row["class"]] += triples
            count["C3"] -= triples
            count["contradicted"] += triples * row["contradicted"]
        if _CHAINED in counts:
            counts[_CHAINED]["entailed"] = entailed
        wanted = self._selection.relations or counts
        relations = {name: Counts(**count) for name, count in counts.items() if name in wanted}
        ordered = dict(sorted(relations.items(), key=lambda item: (-item[1].triples, item[0])))
        return Comparison(Counts(*map(sum, zip(*ordered.values(), strict=True))), ordered)

    def triples(self) -> pl.DataFrame:
        """The edges with `source`, `class`, `entailed` and `contradicted`, best first."""
        [load] = self._view.catalogue.chosen(self._selection.sources)
        edges = selected(self._view.triples(load).edges, load.source.name, self._selection)
        rows = self._rows("related", listed=True)
        entailed = self._entailed(rows).with_columns(relation=pl.lit(_CHAINED), entailed=True)
        known = _pairs(self._rows("known_terms"))["start"].implode()
        terms = pl.sum_horizontal(pl.col(_PAIR).is_in(known))
        unrelated = terms.replace_strict({2: "C3", 1: "C4", 0: "C5"}, return_dtype=pl.String)
        return (
            edges.with_columns(
                start=pl.concat_str("subject_lang", "subject", separator="\t"),
                end=pl.concat_str("object_lang", "object", separator="\t"),
            )
            .join(_pairs(rows).unique(), (*_PAIR, "relation"), "left")
            .join(entailed, (*_PAIR, "relation"), "left")
            .with_columns(
                pl.col("class").fill_null(unrelated),
                pl.col("entailed", "contradicted").fill_null(False),
            )
            .drop(_PAIR)
            .sort(-pl.col("confidence"), *KEY)
        )

    def _entailed(self, related: list[Row]) -> pl.DataFrame:
        def pairs(statement: str) -> pl.DataFrame:
            return _pairs(self._rows(statement)).select(_PAIR).unique()

        held = _pairs(
            [row for row in related if (row["relation"], row["class"]) == (_CHAINED, "C1")]
        )
        asked = pairs("chosen_hypernyms").join(held, _PAIR, "anti")
        if self._reference.source.synsets:
            return implied(asked, pairs("synset_hypernyms"), pairs("senses"))
        return implied(asked, pairs("held_hypernyms"), None)

    def _rows(self, statement: str, **more: object) -> list[Row]:
        return self._view.rows(statements("compare")[statement], self._parameters | more)


def _pairs(rows: list[Row]) -> pl.DataFrame:
    """A row for each of the `pairs`, which travel as lists of strings since that is fastest."""
    schema = {"relation": pl.String, "class": pl.String, "contradicted": pl.Boolean}
    parts = [pl.DataFrame(schema={"pair": pl.String} | schema)]
    for row in rows:
        fields = (pl.lit(row.get(name), kind).alias(name) for name, kind in schema.items())
        parts.append(
            pl.Series("pair", row["pairs"] or [], pl.String).to_frame().with_columns(fields)
        )
    ends = pl.col("pair").str.splitn("\n", 2).struct.rename_fields(_PAIR)
    return pl.concat(parts).with_columns(ends).unnest("pair")
