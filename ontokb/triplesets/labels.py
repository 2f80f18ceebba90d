"""What the nodes of a thesaurus, an ontology or a lexicon are called."""

from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from ontokb.core.terms import normalised
from ontokb.triplesets.languages import language_code
from ontokb.triplesets.statements import Statements, through

_NO_TERMS = (
    *("owl:Ontology", "skos:ConceptScheme", "skos:Collection", "skos:OrderedCollection"),
    *("owl:ObjectProperty", "owl:DatatypeProperty", "owl:AnnotationProperty", "rdf:Property"),
    "void:Dataset",
)
_CLASSES = ("owl:Class", "rdfs:Class", "owl:NamedIndividual")
BUILT_IN = r"^(_:|https?://www\.w3\.org/)"
_SUBJECT = pl.col("subject")


class Labels(NamedTuple):
    """Tables of a node, as `subject`, with a `text` and its `lang`."""

    preferred: pl.DataFrame
    """One for each node and language."""
    others: pl.DataFrame
    senses: pl.DataFrame
    """The words of each concept that has no label of its own: a synset."""

    @property
    def usual_lang(self) -> str | None:
        langs = pl.concat([self.preferred["lang"], self.senses["lang"]]).drop_nulls()
        return langs.mode().sort().first() if len(langs) else None  # type: ignore[return-value]


def labels(graph: Statements) -> Labels:
    def skos(kind: str) -> pl.DataFrame:
        extended = through(graph.links(f"skosxl:{kind}"), graph.texts("skosxl:literalForm"))
        return pl.concat([graph.texts(f"skos:{kind}"), extended])

    entries = through(graph.links("ontolex:canonicalForm"), graph.texts("ontolex:writtenRep"))
    senses = through(graph.links("ontolex:isSenseOf", inverse=["ontolex:sense"]), entries)
    words = pl.concat([entries, senses])
    denoting = graph.links(
        "ontolex:isReferenceOf",
        "ontolex:isDenotedBy",
        inverse=["ontolex:reference", "ontolex:denotes"],
    )
    evoking = graph.links(
        "ontolex:lexicalizedSense",
        "ontolex:isEvokedBy",
        inverse=["ontolex:isLexicalizedSenseOf", "ontolex:evokes"],
    )
    own = [skos("prefLabel"), words, graph.texts("rdfs:label")]
    labelled = _SUBJECT.is_in(own[0]["subject"].implode())
    evoked = through(evoking, words)
    best_first = [*own, through(denoting, words), evoked.filter(labelled), skos("altLabel")]
    synsets = _clean(evoked.filter(~labelled))
    excluded = pl.concat([graph.of_type(*_NO_TERMS), synsets["subject"]])
    every = _clean(pl.concat(t.with_columns(rank=rank) for rank, t in enumerate(best_first)))
    every = every.filter(~_SUBJECT.is_in(excluded.implode())).sort("rank", "text").drop("rank")
    first = pl.struct("subject", "lang").is_first_distinct()
    found = Labels(every.filter(first), every.filter(~first).unique(), synsets)
    unlabelled = _named_by_iri(graph, found).filter(~_SUBJECT.is_in(excluded.implode()))
    return found._replace(preferred=pl.concat([found.preferred, unlabelled]))


def local_name(iri: str) -> str:
    return unquote(iri.rstrip("/").replace("#", "/").replace(":", "/").rpartition("/")[2])


def _clean(texts: pl.DataFrame) -> pl.DataFrame:
    codes = {tag: language_code(tag) for tag in texts["lang"].drop_nulls().unique()}
    return texts.with_columns(
        normalised(pl.col("text")), pl.col("lang").replace_strict(codes, return_dtype=pl.String)
    ).filter(pl.col("text") != "")


def _named_by_iri(graph: Statements, found: Labels) -> pl.DataFrame:
    """A class with no label goes by the end of its IRI, and so does all in a file with none."""
    nodes = graph.of_type(*_CLASSES)
    if found.preferred.is_empty() and found.senses.is_empty():
        links = graph.links(*graph.linking)
        nodes = pl.concat([links["subject"], links["object"]])
    nodes = nodes.filter(~nodes.is_in(found.preferred["subject"].implode())).unique()
    nodes = nodes.filter(~nodes.cast(pl.String).str.contains(BUILT_IN))
    names = pl.Series([local_name(iri) for iri in nodes], dtype=pl.String)
    return _clean(
        pl.DataFrame({"subject": nodes, "text": names}).with_columns(lang=pl.lit(None, pl.String))
    )
