"""Triples as either store takes them and gives them back."""

import os
from collections.abc import Iterable, Iterator

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.relations import EDGE_TYPE
from ontokb.core.sources import Selection, Source, source_name
from ontokb.core.terms import LONGEST_TERM
from ontokb.core.triples import TripleSet, Wordnet, as_edges
from ontokb.graph.catalogue import Load
from ontokb.graph.searching import MARKS


def canonical(triples: TripleSet) -> TripleSet:
    """In the one order that both stores give."""
    edges = as_edges(triples.edges).sort(KEY)
    if not (net := triples.wordnet):
        return TripleSet(edges)
    tables = (table.unique().sort(pl.all()) for table in (net.synsets, net.senses, net.links))
    return TripleSet(edges, Wordnet(*tables))


def terms_of(sets: Iterable[TripleSet]) -> pl.DataFrame:
    """Each `lang` and `lemma` once, with its `ontokb_key`, which is `searching.folded`."""
    parts = [pl.LazyFrame(schema={"lang": pl.String, "lemma": pl.String})]
    for triples in sets:
        for side in ("subject", "object"):
            parts.append(triples.edges.lazy().select(lang=f"{side}_lang", lemma=side))
        if triples.wordnet:
            parts.append(triples.wordnet.senses.lazy().select("lang", "lemma"))
    key = pl.col("lemma").str.normalize("NFD").str.replace_all(MARKS, "").str.to_lowercase()
    return pl.concat(parts).unique().sort("lang", "lemma").with_columns(ontokb_key=key).collect()


def new_load(source: Source, triples: TripleSet, terms: pl.DataFrame) -> Load:
    """Check what a store could not hold, and count the rest."""
    links = [triples.wordnet.links] if triples.wordnet else []
    for table in (triples.edges, *links):
        for relation in table["relation"].unique():
            if not EDGE_TYPE.fullmatch(relation):
                raise OntokbError(f"{relation!r} is no edge type: use capitals, digits and _")
    for lemma in terms["lemma"].filter(terms["lemma"].str.len_chars() > LONGEST_TERM):
        raise OntokbError(f"the term {lemma[:40]!r}… has over {LONGEST_TERM} characters")
    counted = source._replace(
        name=source_name(source.name),
        triples=triples.edges.height,
        terms=terms.height,
        synsets=triples.wordnet.synsets.height if triples.wordnet else 0,
    )
    return Load(counted, os.urandom(5).hex(), tuple(terms["lang"].unique().sort()))


def selected(edges: pl.DataFrame, source: str, selection: Selection) -> pl.DataFrame:
    """A source's edges that pass, with the column `source`."""
    return edges.filter(passing(selection)).with_columns(source=pl.lit(source))


def passing(selection: Selection) -> pl.Expr:
    keep = pl.col("confidence") >= selection.min_confidence
    if selection.relations:
        keep &= pl.col("relation").is_in(selection.relations)
    if selection.langs:
        keep &= pl.all_horizontal(pl.col("subject_lang", "object_lang").is_in(selection.langs))
    return keep


def by_relation(edges: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each relation's rows, without the columns that are empty in them, which cost a store time."""
    for (relation,), rows in edges.partition_by(
        "relation", as_dict=True, include_key=False
    ).items():
        yield relation, rows.select(c for c in rows if c.null_count() < rows.height)
