"""Bulk loading of Neo4j, in batches that fit its heap."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import neo4j
import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.triples import TripleSet, Wordnet
from ontokb.graph.catalogue import Load
from ontokb.graph.connection import Connection
from ontokb.graph.statements import statements
from ontokb.graph.tables import by_relation

# Bigger batches outlive the server's young heap, and cost it more in collecting than they save.
_BATCH = 4000


def fence(transaction: neo4j.Transaction, load: Load) -> None:
    """Stop if the lock was lost, and another command has begun to delete this load."""
    if transaction.run(statements("neo4j")["fence"], load=load.id).value() != [True]:
        raise OntokbError("the connection to Neo4j broke during the load. Nothing was changed.")


class Loader:
    """Writes one load's nodes and edges, which no `Source` node names yet."""

    def __init__(self, connection: Connection, load: Load, advance: Callable[[int], None]) -> None:
        self._connection, self._load, self._advance = connection, load, advance
        self._statements = statements("neo4j")
        # One prepares a batch while the other commits. The fence makes them commit in turn.
        self._writers = ThreadPoolExecutor(2)

    def write(self, triples: TripleSet, terms: pl.DataFrame) -> None:
        try:
            self._write(triples, terms)
        finally:
            self._writers.shutdown(cancel_futures=True)

    def _write(self, triples: TripleSet, terms: pl.DataFrame) -> None:
        terms = terms.with_columns(node=self._find(terms))
        known, new = terms.filter(pl.col("node") != ""), terms.filter(node="").drop("node")
        terms = pl.concat([known, new.with_columns(node=self._nodes("create_terms", new))])
        edges = triples.edges
        for side, end in (("subject", "from"), ("object", "to")):
            nodes = terms.select(
                pl.col("node").alias(end), **{f"{side}_lang": "lang", side: "lemma"}
            )
            edges = edges.join(nodes, (f"{side}_lang", side))
        # A batch that keeps to few subjects updates few of the server's records.
        edges = edges.sort("from").select("relation", pl.exclude(KEY))
        for relation, rows in by_relation(edges):
            self._edges(relation, rows, self._advance)
        if triples.wordnet:
            self._wordnet(triples.wordnet, terms)

    def _wordnet(self, net: Wordnet, terms: pl.DataFrame) -> None:
        nodes = self._nodes("create_synsets", net.synsets)

        def synset(column: str, end: str) -> pl.Expr:
            return pl.col(column).replace_strict(net.synsets["id"], nodes).alias(end)

        senses = net.senses.join(terms, ("lang", "lemma"))
        self._edges("HAS_SENSE", senses.select(synset("synset", "from"), to="node"))
        links = net.links.select(synset("subject", "from"), synset("object", "to"), "relation")
        self._edges("SYNSET_LINK", links)

    def _find(self, terms: pl.DataFrame) -> pl.Series:
        """Each term's node, or the empty string."""
        if self._connection.rows(self._statements["count_terms"], {})[0]["terms"]:
            return self._nodes("find_terms", terms.drop("ontokb_key"))
        return pl.repeat("", terms.height, eager=True)

    def _nodes(self, statement: str, rows: pl.DataFrame) -> pl.Series:
        write = partial(self._commit, self._statements[statement], {})
        batches = self._writers.map(write, rows.iter_slices(_BATCH))
        return pl.Series([*nodes for nodes in batches], dtype=pl.String)

    def _edges(
        self, relation: str, rows: pl.DataFrame, advance: Callable[[int], None] | None = None
    ) -> None:
        names = [name for name in rows.columns if name not in ("from", "to")]
        # What every row has in common is sent once.
        common = rows.select(name for name in names if rows[name].n_unique() == 1)
        values = [f"{name}: ${name}{'' if name in common else '[i]'}" for name in names]
        properties = ", ".join(["source: $source", "load: $load", *values])
        text = self._statements["create_edges"].replace("<properties>", properties)
        constants = common.row(0, named=True) if common.width else {}
        write = partial(self._commit, text.replace("<type>", relation), constants)
        batches = list(rows.drop(common.columns).iter_slices(_BATCH))
        for batch, created in zip(batches, self._writers.map(write, batches), strict=True):
            if created != batch.height:
                raise OntokbError("terms were deleted from Neo4j during the load. Try again.")
            if advance:
                advance(created)

    def _commit(self, query: str, constants: dict[str, Any], batch: pl.DataFrame) -> Any:
        stamp = {"source": self._load.source.name, "load": self._load.id}
        parameters = batch.to_dict(as_series=False) | constants | stamp
        with self._connection.session() as session:
            while True:
                try:
                    with session.begin_transaction() as transaction:
                        [result] = transaction.run(query, parameters).value()
                        fence(transaction, self._load)
                    return result
                except neo4j.exceptions.TransientError as error:
                    # The server undid this batch so that the other writer could go on.
                    if error.code != "Neo.TransientError.Transaction.DeadlockDetected":
                        raise
