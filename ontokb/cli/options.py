"""What several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from ontokb.kb import KnowledgeBase

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Lang = Annotated[str, typer.Option("--lang", "-l", help="Language code: pt, it or en.")]
Grammars = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder of grammars that add to or replace those shipped."),
]


def knowledge_base(context: typer.Context) -> KnowledgeBase:
    """The one that the global options name."""
    kb: KnowledgeBase = context.obj
    return kb
