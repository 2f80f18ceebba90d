"""Commands that set one source against another."""

from pathlib import Path
from typing import Annotated

import typer

from ontokb.cli.evidence import MinConfidence, Relations, out_edges
from ontokb.cli.options import Json, knowledge_base
from ontokb.cli.terminal import cell, out, out_json, out_table, say
from ontokb.core.sources import DEFAULT_THRESHOLD, Page, Selection
lazy from ontokb.graph.classes import MEANINGS, Comparison
lazy from ontokb.graph.listing import Listing

commands = typer.Typer()

_SHOWN = 30
Name = Annotated[str, typer.Argument(metavar="NAME")]
Reference = Annotated[str, typer.Argument(metavar="REFERENCE")]
Most = Annotated[
    int | None,
    typer.Option(
        "--limit", "-n", min=0, help=f"How many. Default: {_SHOWN}, or all in JSON or a file."
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write the triples to .csv, .tsv, .xlsx or .jsonl."
    ),
]


@commands.command()
def compare(
    context: typer.Context,
    name: Name,
    reference: Reference,
    category: Annotated[
        str | None,
        typer.Option(
            "--list", "--class", metavar="CLASS", help="List C1 … C5, entailed or contradicted."
        ),
    ] = None,
    relation: Relations = None,
    min_confidence: MinConfidence = 0.0,
    limit: Most = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Count a source's triples by what a reference has of them (C1-C5)."""
    kb = knowledge_base(context)
    selection = Selection(relations=tuple(relation or ()), min_confidence=min_confidence)
    if category or output:
        _deliver(kb.classified(name, reference, category, selection), limit, output, as_json)
    elif as_json:
        out_json(kb.compare(name, reference, selection).record())
    else:
        out_comparison(kb.compare(name, reference, selection), reference)


@commands.command()
def suggest(
    context: typer.Context,
    name: Name,
    reference: Reference,
    relation: Relations = None,
    min_confidence: MinConfidence = DEFAULT_THRESHOLD,
    limit: Most = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """List confident triples that a reference neither holds, implies nor contradicts."""
    selection = Selection(relations=tuple(relation or ()), min_confidence=min_confidence)
    _deliver(knowledge_base(context).suggest(name, reference, selection), limit, output, as_json)


def out_comparison(comparison: Comparison, reference: str) -> None:
    total = comparison.total
    rows = [*comparison.relations.items(), ("total", total)]
    out_table(["relation", "triples", *MEANINGS], ([name, c.triples, *c] for name, c in rows))
    out(f"\nOf these triples, {cell(reference)} has:")
    for (name, meaning), count in zip(MEANINGS.items(), total, strict=True):
        out(f"  {count / (total.triples or 1):6.1%}  {name}: {meaning}")


def _deliver(listing: Listing, limit: int | None, output: Path | None, as_json: bool) -> None:
    if limit is None:
        limit = len(listing) if output or as_json else _SHOWN
    part = listing.page(Page(limit))
    if output:
        say(f"Wrote {part.write(output):,} triples to {output}")
    elif as_json:
        out_json([triple.record() for triple in part])
    else:
        out_edges(
            [(f"{e.subject.lemma} {e.relation} {e.object.lemma} [{c}]", e) for e, c, *_ in part]
        )
        more = (
            ". --limit shows more, and --output writes them all."
            if len(part) < len(listing)
            else "."
        )
        say(f"{len(part):,} of {len(listing):,} triples{more}")
