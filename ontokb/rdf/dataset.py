"""What all profiles share: the triples with their IRIs, their evidence, and VoID metadata."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from ontokb.core.properties import PROPERTIES
from ontokb.core.relations import Inventory
from ontokb.core.sources import Source
from ontokb.core.vocabulary import OK, PROPERTY_NAMES, relation_name
from ontokb.rdf.choosing import BATCH, Spool
from ontokb.rdf.iris import segments, source_path
from ontokb.rdf.statements import About, Block, Choice, Node, Number, Text, as_json, iri, joined

LABEL = Text(pl.col("lemma"), pl.col("lang"))
_LANGUAGES = {
    "sentence": "subject_lang",
    "subject_text": "subject_lang",
    "object_text": "object_lang",
}


def _path(table: pl.DataFrame, lang: str, lemma: str) -> pl.Series:
    return segments(table[lang]) + "/" + segments(table[lemma])


@dataclass
class Dataset:
    """The triples of one export."""

    spool: Spool
    sources: Sequence[Source]
    inventory: Inventory
    base: str
    cycle_edges: int = field(default=0, init=False)
    """How many hypernym edges the profile dropped to break cycles."""

    @property
    def iri(self) -> str:
        return self.base + "dataset"

    @cached_property
    def terms(self) -> pl.DataFrame:
        return self.spool.terms()

    @property
    def predicate(self) -> Choice:
        """The `ok:` property of each row's relation."""
        return Choice(pl.col("relation"), {r: relation_name(r) for r in self.spool.relations})

    def term(self, path: str, suffix: str = "") -> pl.Expr:
        """The IRI of the term in one of the path columns that `entries` and `edges` add."""
        return iri(self.base + "term/", pl.col(path), suffix)

    def entries(self, terms: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """The terms in batches, each with its `path`."""
        for batch in terms.iter_slices(BATCH):
            yield batch.with_columns(path=_path(batch, "lang", "lemma"))

    def edges(self, source: str | None = None) -> Iterator[pl.DataFrame]:
        """The edges in batches, each with a `number` and the paths of what it names."""
        done = 0
        for batch in self.spool:
            batch = batch.filter(source=source) if source else batch
            yield batch.with_row_index("number", done).with_columns(
                subject_path=_path(batch, "subject_lang", "subject"),
                object_path=_path(batch, "object_lang", "object"),
                source_path=segments(batch["source"]),
                doc_path=segments(batch["doc"]),
            )
            done += batch.height

    def evidence(self, batch: pl.DataFrame) -> list[tuple[Node, Node]]:
        """An edge's source, its document, and those of its properties that the batch has."""
        source = joined(self.base + "source/", pl.col("source_path"))
        return [
            ("void:inDataset", iri(source)),
            *(
                (PROPERTY_NAMES[name], _value(name))
                for name in PROPERTIES
                if batch[name].null_count() < batch.height
            ),
            ("prov:wasDerivedFrom", iri(source, "/document/", pl.col("doc_path"))),
        ]

    def metadata(self, kind: str | None = None, typed: bool = True) -> Iterator[Block]:
        """The whole, which is also a `kind`, and its sources.

        Without `typed` there are only annotations, since in OWL a type would make an individual.
        """
        types = [("rdf:type", "void:Dataset"), ("rdf:type", "prov:Entity")] if typed else []
        title = Text(pl.col("title"))
        used = [source for source in sorted(self.sources) if source.name in self.spool.sources]
        whole: list[tuple[Node, Node]] = [
            *([("rdf:type", kind)] if kind else []),
            *types,
            ("dct:title", title),
            ("prov:wasAttributedTo", "ok:ontokb"),
            ("void:vocabulary", OK),
            ("void:uriSpace", Text(pl.lit(self.base + "term/"))),
            ("void:entities", Number(pl.lit(self.terms.height))),
            *(("void:subset", self.base + source_path(source.name)) for source in used),
        ]
        names = ", ".join(source.name for source in used)
        yield Block(pl.DataFrame({"title": [names or "ontokb"]}), [About(self.iri, whole)])
        for source in used:
            facts: list[tuple[Node, Node]] = [
                *types,
                ("dct:title", title),
                ("dct:language", Text(pl.lit(source.lang))),
                ("dct:type", Text(pl.lit(source.kind))),
                ("ok:edges", Number(pl.lit(self.spool.sources[source.name]))),
            ]
            about = About(self.base + source_path(source.name), facts)
            yield Block(pl.DataFrame({"title": [source.name]}), [about])


def _value(name: str) -> Node:
    column, kind = pl.col(name), PROPERTIES[name]
    if kind is float:
        return Number(pl.when(column.is_finite()).then(column), "xsd:double")
    if kind is int:
        return Number(column)
    if kind is list:
        return Text(as_json(column))
    return Text(column, pl.col(_LANGUAGES[name]) if name in _LANGUAGES else None)
