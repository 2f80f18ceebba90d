"""Bulk loading of a Ladybug file."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

import ladybug
import polars as pl

from ontokb.core.properties import KEY
from ontokb.core.triples import EDGES, TripleSet, Wordnet
from ontokb.graph.catalogue import Load
from ontokb.graph.database import opened
from ontokb.graph.dialect import NO_EDGES, table
from ontokb.graph.statements import statements
from ontokb.graph.tables import by_relation

_TYPES = {pl.String: "STRING", pl.Int64: "INT64", pl.Float64: "DOUBLE", pl.List: "STRING[]"}
_COLUMNS = {"source": "STRING", "load": "STRING"} | {
    name: _TYPES[type(kind)] for name, kind in EDGES.items() if name not in KEY
}
_SOURCE = {"corpus": pl.String(), "langs": pl.List(pl.String)}


def fill(file: Path, terms: pl.DataFrame, sets: Iterable[tuple[Load, TripleSet]]) -> None:
    """Add sources to a database, which is created if the file does not exist."""
    is_new = not file.exists()
    # On two threads, COPY into a node table deadlocks, and edges take longer and more room.
    with opened(file, read_only=False) as database, ladybug.Connection(database, 1) as connection:
        loader = _Loader(connection)
        if is_new:
            loader.run("schema")
            loader.run("create_relation", NO_EDGES, _declared(_COLUMNS))
        loader.add_terms(terms)
        for load, triples in sets:
            loader.add_source(load, triples)
        loader.run("finish")


def _declared(names: Iterable[str]) -> Iterable[str]:
    return [f"`{name}` {_COLUMNS[name]}" for name in names]


def _key(*parts: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(*parts, separator=":")


class _Loader:
    def __init__(self, connection: ladybug.Connection) -> None:
        self._connection = connection

    def run(
        self, name: str, table: str = "", columns: Iterable[str] = (), **parameters: object
    ) -> ladybug.QueryResult:
        text = statements("embedded")[name].replace("<table>", table)
        text = text.replace("<columns>", ", ".join(columns))
        return cast(ladybug.QueryResult, self._connection.execute(text, parameters))

    def add_terms(self, terms: pl.DataFrame) -> None:
        terms = terms.with_columns(ontokb_id=_key("lang", "lemma"))
        self._copy(
            "Term",
            terms.join(self.run("terms").get_as_pl(), "ontokb_id", "anti", maintain_order="left"),
        )

    def add_source(self, load: Load, triples: TripleSet) -> None:
        record = load.record() | {"ontokb_source": True}
        self._copy("Source", pl.from_dicts([record], schema_overrides=_SOURCE))
        stamp = {"source": pl.lit(load.source.name), "load": pl.lit(load.id)}
        edges = triples.edges.select(
            _key("subject_lang", "subject").alias("from"),
            _key("object_lang", "object").alias("to"),
            "relation",
            pl.exclude(KEY),
            **stamp,
        )
        for relation, rows in by_relation(edges):
            name, columns = table(relation), rows.columns[2:]
            self.run("create_relation", name, _declared(columns))
            present = set(self.run("columns", name).get_as_pl()["name"])
            for column in _declared(c for c in columns if c not in present):
                self.run("add_column", name, [column])
            self._copy(name, rows)
        if triples.wordnet:
            self._add_wordnet(triples.wordnet, stamp)

    def _add_wordnet(self, net: Wordnet, stamp: dict[str, pl.Expr]) -> None:
        def ends(start: str, end: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
            return _key(stamp["load"], start).alias("from"), end.alias("to")

        self._copy("Synset", net.synsets.with_columns(ontokb_id=_key(stamp["load"], "id"), **stamp))
        self._copy("HAS_SENSE", net.senses.select(*ends("synset", _key("lang", "lemma")), **stamp))
        links = ends("subject", _key(stamp["load"], "object"))
        self._copy("SYNSET_LINK", net.links.select(*links, "relation", **stamp))

    def _copy(self, table: str, rows: pl.DataFrame) -> None:
        if rows.height:
            columns = (f"`{name}`" for name in rows.columns if name not in ("from", "to"))
            self.run("copy", table, columns, rows=rows.rechunk().to_arrow())
