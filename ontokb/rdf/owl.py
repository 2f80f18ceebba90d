"""The owl profile: classes, individuals and annotated axioms, inside OWL 2 DL."""

from collections.abc import Iterator

import polars as pl

from ontokb.core.vocabulary import PROPERTY_NAMES, expanded, possessive_name, relation_name
from ontokb.rdf.dataset import LABEL, Dataset
from ontokb.rdf.hierarchy import HYPERNYM, Hierarchy
from ontokb.rdf.statements import About, Block, Choice, Node, Text, iri, joined

RESTRICTION_CONFIDENCE = 0.95
"""A restriction says "every", so it takes more confidence than a triple does."""

_ANNOTATIONS = (
    *PROPERTY_NAMES.values(),
    *("dct:language", "dct:title", "dct:type", "ok:edges"),
    *("prov:wasAttributedTo", "prov:wasDerivedFrom"),
    *("void:entities", "void:inDataset", "void:subset", "void:uriSpace", "void:vocabulary"),
)
_IS_A, _INSTANCE, _NOTE, _FACT, _EVERY = "is a", "instance", "note ", "fact ", "every"


def blocks(data: Dataset) -> Iterator[Block]:
    hierarchy = Hierarchy(data)
    others = [relation for relation in data.spool.relations if relation != "HYPERNYM_OF"]
    # "Every car has an engine" holds far more often than "every engine is part of a car".
    properties = {
        relation: name
        for relation in others
        if relation in data.inventory.relations and not data.inventory[relation].symmetric
        if (name := possessive_name(relation))
    }
    yield from data.metadata("owl:Ontology", typed=False)
    yield _declared([*_ANNOTATIONS, *map(relation_name, others)], "owl:AnnotationProperty")
    yield _declared(list(properties.values()), "owl:ObjectProperty")

    # A name with hyponyms has to be a class.
    is_hypernym = pl.int_range(pl.len()).is_in(hierarchy.links["subject_id"].implode())
    terms = data.terms.with_columns(individual=pl.col("name") & ~is_hypernym)
    kinds = {"true": "owl:NamedIndividual", "false": "owl:Class"}
    kind = Choice(pl.col("individual").cast(pl.String), kinds)
    for batch in data.entries(terms):
        yield Block(batch, [About(data.term("path"), [("rdf:type", kind), ("rdfs:label", LABEL)])])

    verbs = {_IS_A: "rdfs:subClassOf", _EVERY: "rdfs:subClassOf", _INSTANCE: "rdf:type"}
    verbs |= {_NOTE + relation: relation_name(relation) for relation in others}
    verbs |= {_FACT + relation: name for relation, name in properties.items()}
    for batch in map(hierarchy.without_cycles, data.edges()):
        batch = batch.with_columns(
            subject_individual=terms["individual"].gather(batch["subject_id"]),
            object_individual=terms["individual"].gather(batch["object_id"]),
        ).with_columns(axiom=_axiom(list(properties)))
        yield _axioms(data, batch, verbs, properties)


def _declared(names: list[str], kind: str) -> Block:
    table = pl.DataFrame(
        [(expanded(name), name.partition(":")[2]) for name in names],
        schema={"iri": pl.String, "label": pl.String},
        orient="row",
    )
    label = Text(pl.col("label"), pl.lit("en"))
    return Block(table, [About(iri(pl.col("iri")), [("rdf:type", kind), ("rdfs:label", label)])])


def _axiom(restrictable: list[str]) -> pl.Expr:
    """Which kind of axiom states each edge."""
    relation = pl.col("relation")
    first, second = pl.col("subject_individual"), pl.col("object_individual")
    logical = relation.is_in(restrictable)
    return (
        pl.when(HYPERNYM & second)
        .then(pl.lit(_INSTANCE))
        .when(HYPERNYM)
        .then(pl.lit(_IS_A))
        .when(logical & first & second)
        .then(_FACT + relation)
        .when(logical & ~first & ~second & (pl.col("confidence") >= RESTRICTION_CONFIDENCE))
        .then(pl.lit(_EVERY))
        .otherwise(_NOTE + relation)
    )


def _axioms(
    data: Dataset, batch: pl.DataFrame, verbs: dict[str, str], properties: dict[str, str]
) -> Block:
    axiom, number = pl.col("axiom"), pl.col("number").cast(pl.String)
    first, second = data.term("subject_path"), data.term("object_path")
    restriction = pl.when(axiom == _EVERY).then(joined("_:r", number))
    # Only an annotation reads in the edge's own direction.
    noted = axiom.str.starts_with(_NOTE)
    batch = batch.with_columns(
        about=pl.when(noted).then(first).otherwise(second),
        value=pl.when(noted).then(second).otherwise(restriction.fill_null(first)),
    )
    about, verb, value = pl.col("about"), Choice(axiom, verbs), pl.col("value")
    # RDF/XML names an element after its first type, and XML parsers refuse many terms as names.
    declared = "rdf:type", Choice(axiom, {_INSTANCE: "owl:NamedIndividual"})
    some: list[tuple[Node, Node]] = [
        ("rdf:type", "owl:Restriction"),
        ("owl:onProperty", Choice(pl.col("relation"), properties)),
        ("owl:someValuesFrom", first),
    ]
    annotated: list[tuple[Node, Node]] = [
        ("rdf:type", "owl:Axiom"),
        ("owl:annotatedSource", about),
        ("owl:annotatedProperty", verb),
        ("owl:annotatedTarget", value),
        *data.evidence(batch),
    ]
    return Block(
        batch,
        [
            About(about, [declared, (verb, value)]),
            About(restriction, some),
            About(joined("_:a", number), annotated),
        ],
    )
