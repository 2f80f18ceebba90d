"""A connection to Neo4j, whose failures are short messages that never hold the password."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions, graph

from ontokb.core.errors import OntokbError, UnavailableError
from ontokb.graph.store import Parameters, Row, is_shown

_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?")


class Connection:
    def __init__(self, uri: str, auth: tuple[str, str] | None) -> None:
        if not _ADDRESS.fullmatch(uri):
            raise OntokbError(
                "expected a Neo4j address such as bolt://localhost:7687. "
                "The user and the password go in NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        self.uri = uri
        # Without a handler, logging would print the driver's account of each failure.
        if not (log := logging.getLogger("neo4j")).handlers:
            log.addHandler(logging.NullHandler())
        self._driver = neo4j.GraphDatabase.driver(
            uri, auth=auth, connection_timeout=5, notifications_min_severity="OFF"
        )

    @contextmanager
    def session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(default_access_mode=mode, fetch_size=5000) as session:
                yield session
        except exceptions.AuthError:
            cause = "Neo4j refused the user or the password. Set NEO4J_USERNAME and NEO4J_PASSWORD."
            raise UnavailableError(cause, self.uri) from None
        except exceptions.Neo4jError as error:
            raise OntokbError(f"the query failed: {error.message}") from None
        except exceptions.DriverError, OverflowError:
            cause = "Neo4j does not answer. Check the address, and that the server is running."
            raise UnavailableError(cause, self.uri) from None

    def rows(self, query: str, parameters: Parameters) -> list[Row]:
        with self.session(neo4j.READ_ACCESS) as session:
            result = session.run(query, dict(parameters))
            names = result.keys()
            return [dict(zip(names, map(_plain, record), strict=True)) for record in result]

    def run_each(self, script: str, **parameters: object) -> None:
        """Run statements that `;` separates, each in its own transaction."""
        with self.session() as session:
            for statement in script.split(";"):
                session.run(statement, parameters).consume()

    def close(self) -> None:
        self._driver.close()


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        if value and isinstance(value[0], str):
            return value
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, graph.Path):
        return {"nodes": _plain(list(value.nodes)), "edges": _plain(list(value.relationships))}
    if not isinstance(value, graph.Entity):
        return value
    kind = {"type": value.type} if isinstance(value, graph.Relationship) else {}
    return kind | {key: item for key, item in sorted(value.items()) if is_shown(key)}
