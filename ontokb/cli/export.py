"""`export` and `sparql`."""

import signal
from pathlib import Path
from typing import Annotated, Literal

import typer

from ontokb.cli.options import Json, knowledge_base
from ontokb.cli.terminal import out, out_table, say
from ontokb.core.sources import DEFAULT_THRESHOLD
from ontokb.core.vocabulary import DEFAULT_BASE
from ontokb.kb.exporting import Profile
lazy from ontokb.rdf.sparql import Query, answer, rows

commands = typer.Typer()

Base = Annotated[str, typer.Option(metavar="IRI", help="What the IRIs of terms begin with.")]
Format = Literal["json", "xml", "csv", "tsv", "ttl", "nt", "jsonld"]
_MEDIA_TYPES = {
    "json": ("application/sparql-results+json", "application/ld+json"),
    "xml": ("application/sparql-results+xml", "application/rdf+xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
    "ttl": ("text/turtle",),
    "nt": ("application/n-triples",),
    "jsonld": ("application/ld+json",),
}


@commands.command()
def export(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            dir_okay=False,
            help="RDF: .ttl .nt .rdf .owl .jsonld. Triples: .csv .tsv .xlsx .jsonl .txt .graphml.",
        ),
    ],
    profile: Annotated[
        Profile | None, typer.Option(help="The RDF model. Default: ontolex, or owl for .owl.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this source. Repeatable.")
    ] = None,
    relation: Annotated[
        list[str] | None, typer.Option(metavar="TYPE", help="Only this relation. Repeatable.")
    ] = None,
    lang: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Only this language. Repeatable.")
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="X",
            help=f"Default: {DEFAULT_THRESHOLD} for extracted triples, and 0 for imported ones.",
        ),
    ] = None,
    base: Base = DEFAULT_BASE,
) -> None:
    """Write triples to a file, in the format that its extension names."""
    done = knowledge_base(context).export(
        path,
        profile=profile,
        sources=source or (),
        relations=relation or (),
        langs=lang or (),
        min_confidence=min_confidence,
        base=base,
    )
    say(f"Wrote {done.triples:,} triples to {path}.")
    if done.doubtful:
        say(
            f"Left out {done.doubtful:,} extracted with a confidence below {DEFAULT_THRESHOLD}. "
            "To keep them, add --min-confidence 0."
        )
    if done.judged_wrong:
        say(f"Left out {done.judged_wrong:,} judged wrong.")
    if done.in_cycles:
        say(f"Left out {done.in_cycles:,} to break hypernym cycles.")


@commands.command()
def sparql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="The usual prefixes and ok: are declared.")],
    as_json: Json = False,
    output: Annotated[
        Format | None, typer.Option("--format", help="A standard format instead of a table.")
    ] = None,
    base: Base = DEFAULT_BASE,
) -> None:
    """Run a read-only SPARQL query."""
    snapshot = knowledge_base(context).snapshot(base)
    # Python would see Ctrl-C only once Oxigraph had finished.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if output or as_json:
            asked = Query(query, _MEDIA_TYPES[output or "json"])
            out(answer(snapshot.open(), asked, snapshot.base).body.decode().removesuffix("\n"))
            return
        found = rows(snapshot.open(), query, snapshot.base)
    finally:
        signal.signal(signal.SIGINT, handler)
    if isinstance(found, bool):
        out(str(found).lower())
    elif found:
        out_table(list(found[0]), (list(row.values()) for row in found))
    else:
        say("No results.")
