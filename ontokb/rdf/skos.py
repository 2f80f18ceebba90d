"""The skos profile: a thesaurus that meets the integrity conditions S13, S14 and S27."""

from collections.abc import Iterator

import polars as pl

from ontokb.rdf.dataset import LABEL, Dataset
from ontokb.rdf.hierarchy import HYPERNYM, PAIR, Hierarchy
from ontokb.rdf.statements import About, Block, Node, Text, iri

_SYNONYM = pl.col("relation") == "SYNONYM_OF"


def blocks(data: Dataset) -> Iterator[Block]:
    hierarchy = Hierarchy(data)
    yield from data.metadata("skos:ConceptScheme")
    has_broader = pl.int_range(pl.len()).is_in(hierarchy.links["object_id"].implode())
    scheme, top = iri(data.iri), pl.when("top")
    concept: list[tuple[Node, Node]] = [
        ("rdf:type", "skos:Concept"),
        ("skos:prefLabel", LABEL),
        ("skos:inScheme", scheme),
        ("skos:topConceptOf", top.then(scheme)),
    ]
    descriptions = [
        About(data.term("path"), concept),
        About(scheme, [("skos:hasTopConcept", top.then(data.term("path")))]),
    ]
    for batch in data.entries(data.terms.with_columns(top=~has_broader)):
        yield Block(batch, descriptions)

    associative = ~HYPERNYM & ~_SYNONYM
    # `skos:related` does not say how, and S27 forbids it along a chain, so the edge stays too.
    exact = (data.predicate, pl.when(associative).then(data.term("object_path")))
    first = [*_towards(data, "object", "skos:narrower"), exact]
    second = _towards(data, "subject", "skos:broader")
    chained = hierarchy.chained(data, associative).with_columns(chained=True)
    for batch in map(hierarchy.without_cycles, data.edges()):
        batch = batch.join(chained, on=PAIR, how="left", maintain_order="left")
        yield Block(
            batch.with_columns(related=associative & pl.col("chained").is_null()),
            [About(data.term("subject_path"), first), About(data.term("object_path"), second)],
        )


def _towards(data: Dataset, side: str, hierarchical: str) -> list[tuple[Node, Node]]:
    """What an edge's other term says of the one on this side."""
    term = data.term(f"{side}_path")
    synonym = pl.when(_SYNONYM & (pl.col("subject_id") != pl.col("object_id"))).then(side)
    return [
        (hierarchical, pl.when(HYPERNYM).then(term)),
        ("skos:altLabel", Text(synonym, pl.col(f"{side}_lang"))),
        ("skos:related", pl.when("related").then(term)),
    ]
