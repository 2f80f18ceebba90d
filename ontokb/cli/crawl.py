"""`crawl`: a web site as a corpus."""

from pathlib import Path
from typing import Annotated

import typer

from ontokb.cli.terminal import TerminalProgress, cell, say
lazy from ontokb.readers import crawler

commands = typer.Typer()


@commands.command()
def crawl(
    url: Annotated[str, typer.Argument(metavar="URL", help="The page to start from.")],
    max_pages: Annotated[
        int, typer.Option(min=1, metavar="N", help="Stop when the corpus has this many pages.")
    ] = 100,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="The corpus. By default, HOST.jsonl."),
    ] = None,
    delay: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The least wait between requests.")
    ] = 1.0,
) -> None:
    """Save a web site's text as a corpus. Run it again to resume."""
    done = crawler.crawl(url, out, max_pages, delay, TerminalProgress())
    for error in done.failed:
        say(f"not saved: {cell(error)}")
    say(f"Pages in {done.corpus}: {done.pages:,}")
    if done.forbidden:
        say(f"Addresses that robots.txt forbids: {done.forbidden:,}")
    if done.waiting:
        say(f"Addresses not yet visited: {done.waiting:,}. Raise --max-pages to go on.")
    say(f"Next: ontokb build {done.corpus} --lang auto")
