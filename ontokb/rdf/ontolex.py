"""The ontolex profile, which keeps every edge with all its properties."""

from collections.abc import Iterator

import polars as pl

from ontokb.core.vocabulary import EDGE_TYPE_NAME, relation_name
from ontokb.rdf.dataset import LABEL, Dataset
from ontokb.rdf.statements import About, Block, Choice, Node, Text, iri

_EXTRACTED_SYNONYM = "extracted synonym"


def blocks(data: Dataset) -> Iterator[Block]:
    yield from data.metadata()
    form, sense = data.term("path", "/form"), data.term("path", "/sense")
    entry: list[tuple[Node, Node]] = [
        ("rdf:type", "ontolex:LexicalEntry"),
        ("rdfs:label", LABEL),
        ("ontolex:canonicalForm", form),
        ("ontolex:sense", sense),
    ]
    descriptions = [
        About(data.term("path"), entry),
        About(form, [("rdf:type", "ontolex:Form"), ("ontolex:writtenRep", LABEL)]),
        About(sense, [("rdf:type", "ontolex:LexicalSense")]),
    ]
    for batch in data.entries(data.terms):
        yield Block(batch, descriptions)

    steps = pl.concat_str("source_path", "subject_path", "relation", "object_path", separator="/")
    relation: list[tuple[Node, Node]] = [
        ("rdf:type", "vartrans:SenseRelation"),
        ("vartrans:source", data.term("subject_path", "/sense")),
        ("vartrans:target", data.term("object_path", "/sense")),
        ("vartrans:category", _category(data)),
        (EDGE_TYPE_NAME, Text(pl.col("relation"))),
    ]
    for batch in data.edges():
        about = About(pl.col("edge"), [*relation, *data.evidence(batch)])
        yield Block(
            batch.with_columns(edge=iri(data.base + "edge/", steps)), [_direct(data), about]
        )


def source_blocks(data: Dataset, source: str) -> Iterator[Block]:
    """One source's labels and direct triples, which are its named graph in SPARQL."""
    for batch in data.entries(data.spool.terms(source)):
        yield Block(batch, [About(data.term("path"), [("rdfs:label", LABEL)])])
    for batch in data.edges(source):
        yield Block(batch, [_direct(data)])


def _direct(data: Dataset) -> About:
    return About(data.term("subject_path"), [(data.predicate, data.term("object_path"))])


def _category(data: Dataset) -> Choice:
    names = {r: data.inventory[r].category or relation_name(r) for r in data.spool.relations}
    extracted = (pl.col("relation") == "SYNONYM_OF") & (pl.col("method") != "imported")
    key = pl.when(extracted).then(pl.lit(_EXTRACTED_SYNONYM)).otherwise("relation")
    return Choice(key, names | {_EXTRACTED_SYNONYM: "lexinfo:approximateSynonym"})
