"""An RDF file's statements, looked up by predicate."""

import re
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from ontokb.core.vocabulary import PREFIXES

_NAMESPACES = {re.escape(iri): prefix for prefix, iri in PREFIXES.items()} | {
    r"https?://www\.lexinfo\.net/ontology/[\d.]+/lexinfo#": "lexinfo",
    r"https?://globalwordnet\.github\.io/schemas/wn#": "wn",
    r"https?://wordnet-rdf\.princeton\.edu/ontology#": "wn",
    r"http://www\.w3\.org/2008/05/skos-xl#": "skosxl",
}
# A long IRI is stated many times, and held once.
NODE = pl.Categorical()
_LINKS = pl.Schema({"subject": NODE, "object": NODE})
_TEXTS = pl.Schema({"subject": NODE, "text": pl.String(), "lang": pl.String()})


def prefixed(iri: str) -> str:
    """`skos:broader` for that IRI. One from a vocabulary that ontokb does not read is unchanged."""
    for namespace, prefix in _NAMESPACES.items():
        if found := re.match(namespace, iri):
            return f"{prefix}:{iri[found.end() :]}"
    return iri


class Statements:
    def __init__(self, batches: Iterable[pl.DataFrame]) -> None:
        self._links: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._texts: dict[str, list[pl.DataFrame]] = defaultdict(list)
        for batch in batches:
            batch = batch.with_columns(pl.col("subject", "object").cast(NODE))
            for (iri,), part in batch.partition_by("predicate", as_dict=True).items():
                if part["object"].count():
                    self._links[prefixed(iri)].append(part.select(*_LINKS).drop_nulls())
                if part["text"].count():
                    self._texts[prefixed(iri)].append(part.select(*_TEXTS).drop_nulls("text"))

    @property
    def linking(self) -> list[str]:
        """The predicates that join two nodes."""
        return sorted(self._links)

    def links(self, *predicates: str, inverse: Iterable[str] = ()) -> pl.DataFrame:
        """The `subject` and `object` of these predicates, and of their inverses turned round."""
        parts = [*self._links.get(name, ()) for name in predicates]
        parts += [
            part.select(subject="object", object="subject")
            for name in inverse
            for part in self._links.get(name, ())
        ]
        return pl.concat([pl.DataFrame(schema=_LINKS), *parts])

    def texts(self, *predicates: str) -> pl.DataFrame:
        """The `subject`, `text` and `lang` of these predicates' literals."""
        parts = (*self._texts.get(name, ()) for name in predicates)
        return pl.concat([pl.DataFrame(schema=_TEXTS), *parts])

    def of_type(self, *types: str) -> pl.Series:
        typed = self.links("rdf:type")
        wanted = [iri for iri in typed["object"].unique() if prefixed(iri) in types]
        return typed.filter(pl.col("object").cast(pl.String).is_in(wanted))["subject"]


def through(links: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """What the table says of each link's object, said of the link's subject."""
    return (
        links.rename({"object": "via"}).join(table.rename({"subject": "via"}), on="via").drop("via")
    )
