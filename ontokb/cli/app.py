"""The global options, and the list of commands."""

import os
from pathlib import Path
from typing import Annotated
lazy from importlib.metadata import version

import typer

from ontokb.cli import (
    build,
    compare,
    crawl,
    export,
    grammar,
    ingest,
    learn,
    query,
    review,
    score,
    serve,
)
from ontokb.cli.terminal import TerminalProgress, out
from ontokb.kb import KnowledgeBase
from ontokb.kb.base import DEFAULT_FOLDER

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for group in (build, ingest, query, compare, export, serve, score, review, learn, grammar, crawl):
    app.add_typer(group.commands)


def _show_version(asked: bool) -> None:
    if asked:
        out(f"ontokb {version('ontokb')}")
        raise typer.Exit


@app.callback()
def _open(
    context: typer.Context,
    kb: Annotated[
        Path, typer.Option(envvar="ONTOKB_KB", metavar="DIR", help="The knowledge base's folder.")
    ] = Path(DEFAULT_FOLDER),
    neo4j: Annotated[
        str | None,
        typer.Option(
            envvar="NEO4J_URI",
            metavar="URI",
            help="Keep the graph in this Neo4j server. Reads NEO4J_USERNAME and NEO4J_PASSWORD.",
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn Portuguese, Italian and English text into a scored lexical ontology."""
    password = os.environ.get("NEO4J_PASSWORD")
    auth = (os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None
    context.obj = context.with_resource(
        KnowledgeBase(kb, neo4j=neo4j, auth=auth, progress=TerminalProgress())
    )
