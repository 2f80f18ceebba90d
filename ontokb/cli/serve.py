"""`serve`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from ontokb.cli.options import knowledge_base
from ontokb.cli.terminal import out
from ontokb.core.errors import require
lazy from ontokb.rdf.workers import Limits
lazy from ontokb.service.server import Server, Settings

commands = typer.Typer()


@commands.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks one.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. There is no login.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that clients may use. Repeatable."),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="What terms' IRIs begin with. Default: this server."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86400, metavar="SECONDS", help="For a SPARQL query.")
    ] = 30,
    review: Annotated[bool, typer.Option("--review", help="Add a page to judge triples.")] = False,
) -> None:
    """Serve the explorer, /sparql and /api."""
    for module in ("fastapi", "uvicorn"):
        require(module, "serve", "Serving")
    settings = Settings(host, port, base, allow_host or (), review, Limits(timeout))
    server = Server(knowledge_base(context), settings)
    out(f"Explorer  {server.url}\nSPARQL    {server.url}sparql\nAPI       {server.url}api")
    if server.token:
        out(f"Review    {server.url}review#token={server.token}")
    sys.stdout.flush()
    with suppress(KeyboardInterrupt):
        server.run()
