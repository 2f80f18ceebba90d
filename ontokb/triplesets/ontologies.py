"""SKOS, OWL and OntoLex: links between nodes become triples between the nodes' labels."""

import re
from io import BufferedReader
from pathlib import Path

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import PROPERTIES
from ontokb.core.relations import EDGE_TYPE, Inventory
from ontokb.core.vocabulary import EDGE_TYPE_NAME, PROPERTY_NAMES
from ontokb.files.rdf import read_statements
from ontokb.triplesets.checking import ENDS
from ontokb.triplesets.labels import BUILT_IN, Labels, labels, local_name
from ontokb.triplesets.parts import Draft, Part
from ontokb.triplesets.statements import NODE, Statements, prefixed, through

# Vocabularies that mostly describe files and entries. Only their names in the inventory count.
_DESCRIPTIVE = re.compile(
    r"(rdfs?|owl|skos|skosxl|ontolex|vartrans|lexinfo|prov|void|dct):|wn:(partOfSpeech|ili)$"
    r"|https?://(www\.w3\.org|purl\.org/(dc|vocab)|xmlns\.com|creativecommons\.org)/"
)
_RELATION = pl.col("relation")


def read_ontology(stream: BufferedReader, path: Path, inventory: Inventory) -> Part:
    graph = Statements(read_statements(stream, path))
    names = labels(graph)
    links = pl.concat([_reified(graph, inventory), _stated(graph, inventory)], how="diagonal")
    try:
        lists = (
            name for name, kind in PROPERTIES.items() if kind is list and name in links.columns
        )
        links = links.with_columns(pl.col(n).str.json_decode(pl.List(pl.String)) for n in lists)
    except pl.exceptions.PolarsError:
        raise OntokbError("ok:patterns and ok:reasons must hold JSON lists of text", path) from None

    nodes = pl.concat([names.preferred["subject"], names.senses["subject"]]).implode()
    links = links.filter(pl.col("subject").is_in(nodes) | pl.col("object").is_in(nodes))
    between_terms = pl.all_horizontal(pl.col(ENDS).is_in(names.preferred["subject"].implode()))
    between_synsets = pl.all_horizontal(pl.col(ENDS).is_in(names.senses["subject"].implode()))
    built_in = pl.any_horizontal(pl.col(ENDS).cast(pl.String).str.contains(BUILT_IN))
    dangling = links.filter(~between_terms & ~between_synsets).filter(
        ~built_in, _RELATION.is_in(list(inventory.relations)), pl.col("typing").is_null()
    )
    rows = [_between_labels(links.filter(between_terms), names), _synonyms(names)]
    return Part(
        pl.concat(rows, how="diagonal"),
        _wordnet(graph, names, links.filter(between_synsets)),
        undefined=dangling.height,
        implied_lang=names.usual_lang,
    )


def _meaning(predicate: str, inventory: Inventory) -> tuple[str, bool] | None:
    """The edge type of a property, and whether it runs the other way; None if it is no relation."""
    name = predicate[3:] if predicate.startswith("ok:") else local_name(predicate)
    if not EDGE_TYPE.fullmatch(name):
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper()
    if predicate.startswith("ok:has"):
        return f"{name[4:]}_OF", True
    meaning = inventory.known(predicate)
    if predicate.startswith("dct:") or not _DESCRIPTIVE.match(predicate):
        known = inventory.known if predicate.startswith("dct:") else inventory.meaning
        meaning = meaning or known(name)
    return meaning[:2] if meaning else None


def _typed(links: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Links with a `predicate`, turned to run as their `relation` does. Others are left out."""
    meanings = pl.DataFrame(
        [
            (predicate, *meaning)
            for predicate in links["predicate"].drop_nulls().unique()
            if (meaning := _meaning(prefixed(predicate), inventory))
        ],
        {"predicate": NODE, "relation": pl.String, "turned": pl.Boolean},
        orient="row",
    )
    # The properties that annotate a link already describe it as an edge, and stay as they are.
    return (
        links.join(meanings, on="predicate")
        .with_columns(
            subject=pl.when("turned").then("object").otherwise("subject"),
            object=pl.when("turned").then("subject").otherwise("object"),
        )
        .drop("predicate", "turned")
    )


def _stated(graph: Statements, inventory: Inventory) -> pl.DataFrame:
    """Plain statements, restrictions of the kind "every A has some B", and what annotates them."""
    predicates = [name for name in graph.linking if _meaning(name, inventory)]
    if not graph.texts(EDGE_TYPE_NAME).is_empty():
        # ontokb's ontolex export says each of these again, with its properties.
        predicates = [name for name in predicates if not name.startswith("ok:")]
    elif any(name.startswith("ok:") for name in predicates):
        # Its skos export says exactly what each `related` stands for.
        predicates = [name for name in predicates if name != "skos:related"]
    plain = [
        graph.links(name).with_columns(
            predicate=pl.lit(name, NODE), typing=pl.lit(name == "rdf:type" or None, pl.Boolean)
        )
        for name in predicates or ["rdf:type"]
    ]
    axioms = _described(
        graph,
        about="owl:annotatedSource",
        predicate="owl:annotatedProperty",
        object="owl:annotatedTarget",
    )
    links = pl.concat([axioms, *plain], how="diagonal")
    restrictions = graph.links("owl:someValuesFrom", "owl:hasValue").join(
        graph.links("owl:onProperty").rename({"object": "predicate"}), on="subject"
    )
    # A class that is defined as an intersection is a subclass of each member.
    members = through(graph.links("rdfs:subClassOf", "owl:equivalentClass"), _intersected(graph))
    members = pl.concat([members, _intersected(graph)]).with_columns(
        predicate=pl.lit("rdfs:subClassOf", NODE)
    )
    links = pl.concat([links, members], how="diagonal")
    restricted = through(links.drop("predicate"), restrictions)
    return _typed(pl.concat([links, restricted], how="diagonal"), inventory)


def _intersected(graph: Statements) -> pl.DataFrame:
    """Each `owl:intersectionOf` with each item of its list."""
    cells = fresh = graph.links("owl:intersectionOf")
    while not fresh.is_empty():
        fresh = through(fresh, graph.links("rdf:rest")).unique().join(cells, on=ENDS, how="anti")
        cells = pl.concat([cells, fresh])
    return through(cells, graph.links("rdf:first"))


def _reified(graph: Statements, inventory: Inventory) -> pl.DataFrame:
    """OntoLex's relations, each a node with a source, a target and a category."""
    links = _described(graph, about="vartrans:source", object="vartrans:target")
    stated = graph.texts(EDGE_TYPE_NAME).select(node="subject", relation="text")
    categories = graph.links("vartrans:category").select(node="subject", predicate="object")
    others = links.join(stated, on="node", how="anti").join(categories, on="node")
    return pl.concat([links.join(stated, on="node"), _typed(others, inventory)], how="diagonal")


def _described(graph: Statements, about: str, **others: str) -> pl.DataFrame:
    """Each `node` that describes a link: its `subject`, the others, and an edge's properties."""
    links = graph.links(about).select(node="subject", subject="object")
    for name, predicate in others.items():
        links = links.join(
            graph.links(predicate).select(node="subject", **{name: "object"}), on="node"
        )
    for name, predicate in PROPERTY_NAMES.items():
        values = graph.texts(predicate).select(node="subject", **{name: "text"})
        if not values.is_empty():
            links = links.join(values.unique("node"), on="node", how="left")
    return links


def _between_labels(links: pl.DataFrame, names: Labels) -> pl.DataFrame:
    """A triple in each language that both ends have, or else one between their languages."""

    def labelled(links: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
        for end in ENDS:
            table = labels.rename({"subject": f"{end}_node", "text": end, "lang": f"{end}_lang"})
            links = links.join(table, on=f"{end}_node")
        return links

    links = links.rename({end: f"{end}_node" for end in ENDS}).with_row_index("link")
    shared = labelled(links, names.preferred).filter(
        pl.col("subject_lang").eq_missing(pl.col("object_lang"))
    )
    unusual = pl.col("lang").ne_missing(names.usual_lang)
    one_each = names.preferred.sort(unusual, "lang").unique("subject", keep="first")
    rows = pl.concat([shared, labelled(links.join(shared, on="link", how="anti"), one_each)])
    # Two nodes may share a label, which makes no term a kind of itself.
    alike = (pl.col("subject") == pl.col("object")) & (
        pl.col("subject_node") != pl.col("object_node")
    )
    rows = rows.filter(~(alike & pl.col("subject_lang").eq_missing(pl.col("object_lang"))))
    stated_pos = pl.col("object_pos") if "object_pos" in rows.columns else pl.lit(None, pl.String)
    return rows.with_columns(
        object_pos=pl.coalesce(stated_pos, pl.when("typing").then(pl.lit("PROPN")))
    ).drop("link", "node", "typing", "subject_node", "object_node")


def _synonyms(names: Labels) -> pl.DataFrame:
    pairs = names.preferred.join(names.others, on=("subject", "lang"), nulls_equal=True)
    return pairs.filter(pl.col("text") != pl.col("text_right")).select(
        "lang", subject="text", relation=pl.lit("SYNONYM_OF"), object="text_right"
    )


def _wordnet(graph: Statements, names: Labels, links: pl.DataFrame) -> Draft | None:
    if names.senses.is_empty():
        return None
    definitions = ("skos:definition", "wn:gloss", "wn:definition")
    indirect = through(graph.links(*definitions), graph.texts("rdf:value"))
    glosses = (
        pl.concat([graph.texts(*definitions), indirect])
        .sort("text")
        .unique("subject", keep="first")
    )
    synset, nothing = pl.col("subject").cast(pl.String), pl.lit(None, pl.String)
    synsets = names.senses.select("subject").unique().join(glosses, on="subject", how="left")
    return Draft(
        synsets.select(id=synset, pos=nothing, gloss="text", ili=nothing),
        names.senses.select(id=nothing, synset=synset, lang="lang", lemma="text"),
        links.select(synset, "relation", pl.col("object").cast(pl.String)),
    )
