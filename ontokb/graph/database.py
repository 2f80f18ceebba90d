"""A Ladybug file, open for reading."""

import re
from pathlib import Path
from threading import Event, Thread
from typing import Any, cast

import ladybug

from ontokb.core.errors import OntokbError
from ontokb.graph.dialect import column_names, keyed, mended, translated
from ontokb.graph.store import Parameters, Row, is_shown


def opened(file: Path, *, read_only: bool) -> ladybug.Database:
    # The defaults claim most of the memory, and terabytes of address space.
    return ladybug.Database(
        file, read_only=read_only, buffer_pool_size=1 << 32, max_db_size=1 << 36
    )


class Database:
    """Several threads may query it. It closes when the last of them lets go of it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._database = opened(file, read_only=True)

    def rows(self, query: str, parameters: Parameters) -> list[Row]:
        text, bound = translated(query), keyed(query, parameters)
        while True:
            try:
                names, rows = self._interruptibly(text, bound)
                break
            except RuntimeError as error:
                if text == (text := mended(text, str(error))):
                    cause = re.sub(r"^\w+( manager)? exception: ", "", str(error))
                    raise OntokbError(f"the query failed: {cause}") from None
        if len(written := column_names(query)) == len(names) and written != ["*"]:
            names = written
        return [dict(zip(names, map(_plain, row), strict=True)) for row in rows]

    def _interruptibly(self, query: str, bound: dict[str, object]) -> tuple[list[str], list[Any]]:
        """Run in a thread, since Ladybug does not look out for Ctrl-C."""
        outcome: list[Any] = []
        done = Event()

        def run() -> None:
            try:
                with cast(ladybug.QueryResult, connection.execute(query, bound)) as result:
                    outcome.append((result.get_column_names(), result.get_all()))
            except Exception as error:
                outcome.append(RuntimeError(error))
            done.set()

        # Closing the connection interrupts its query.
        with ladybug.Connection(self._database) as connection:
            Thread(target=run, daemon=True).start()
            done.wait()
        if isinstance(outcome[0], Exception):
            raise outcome.pop()
        return cast(tuple[list[str], list[Any]], outcome[0])


def _plain(value: Any) -> Any:
    """A value as the Neo4j store gives it."""
    if isinstance(value, list):
        if value and isinstance(value[0], str):
            return value
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return int(value) if type(value).__name__ == "Decimal" else value
    if "_RELS" in value:
        return {"nodes": _plain(value["_NODES"]), "edges": _plain(value["_RELS"])}
    if "_LABEL" not in value:
        return {key: _plain(item) for key, item in value.items()}
    kind = {"type": value["_LABEL"].lstrip("_")} if "_SRC" in value else {}
    return kind | {k: v for k, v in sorted(value.items()) if v is not None and is_shown(k)}
