"""`review` and `evaluate`."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer

from ontokb.cli.options import Json, knowledge_base
from ontokb.cli.score import Name
from ontokb.cli.terminal import cell, out, out_json, out_table, say
from ontokb.core.properties import METRICS
from ontokb.core.scales import SCALES
from ontokb.kb.reviewing import Sampling
lazy from ontokb.evaluate.gold import epsilon
lazy from ontokb.evaluate.report import Report
lazy from ontokb.evaluate.statistics import Share

commands = typer.Typer()
review = typer.Typer(no_args_is_help=True, help="Judge a sample of triples, and see what it says.")
commands.add_typer(review, name="review")

Sheet = Annotated[Path, typer.Argument(metavar="SHEET", help="An .xlsx, .csv or .tsv file.")]


@review.command()
def sample(
    context: typer.Context,
    name: Name,
    sheet: Sheet,
    size: Annotated[int, typer.Option(min=1, help="Triples of each relation.")] = 50,
    relation: Annotated[list[str] | None, typer.Option(help="Only this one. Repeatable.")] = None,
    scale: Annotated[int, typer.Option(min=2, max=3, help="The highest label.")] = 3,
    seed: Annotated[int, typer.Option(min=0, help="Another seed draws another sample.")] = 0,
    reviewer: Annotated[str | None, typer.Option(help="Skip what this person has judged.")] = None,
) -> None:
    """Write a random sample of a source's triples as a sheet to fill in."""
    sampling = Sampling(size, relation or (), seed, reviewer)
    count = knowledge_base(context).write_sample(name, sheet, sampling, scale)
    say(f"Wrote {count:,} triples to {sheet}. Label each:")
    for label, meaning in enumerate(SCALES[scale]):
        say(f"  {label}  {meaning}")
    say("Then: ontokb review import SHEET --reviewer YOU")


@review.command("import")
def import_sheet(
    context: typer.Context,
    sheet: Sheet,
    reviewer: Annotated[str | None, typer.Option(help="Who judged it.")] = None,
    scale: Annotated[
        int | None, typer.Option(min=2, max=3, help="The highest label, if no heading says.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="Its source, if no column says.")] = None,
) -> None:
    """Record the judgements in a filled sheet."""
    count = knowledge_base(context).import_review(sheet, reviewer, scale=scale, source=source)
    say(f"Recorded {count:,} judgements. Next: ontokb review report NAME, or ontokb calibrate NAME")


@review.command()
def report(
    context: typer.Context,
    name: Name,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw precision against threshold.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a source's precision, the reviewers' agreement, and each metric's correlation."""
    found = knowledge_base(context).review_report(name, plot)
    if as_json:
        out_json(asdict(found))
    else:
        _print_report(found)


def _print_report(found: Report) -> None:
    strata = found.strata.items()
    out(cell(f"Judged by {', '.join(found.reviewers)}. Shares of each label, with 95% intervals:"))
    out_table(
        (
            "relation",
            "triples",
            "judged",
            "0 wrong",
            *map(str, range(1, found.scale)),
            f"{found.scale} right",
        ),
        [(name, s.triples, s.judged, *map(_share, s.labels)) for name, s in strata],
    )
    if agreements := [(name, *astuple(s.agreement)) for name, s in strata if s.agreement]:
        out()
        out_table(("agreement", "pairs", "exact", "relaxed", "kappa"), agreements)
    known = {
        name.replace("_OF", "").lower(): s.correlations
        for name, s in strata
        if any(value is not None for value in s.correlations.values())
    }
    if known:
        out()
        rows = [(m, *(c[m] for c in known.values())) for m in ("confidence", *METRICS)]
        out_table(("correlation", *known), rows)
    out()
    cuts = [(f"{c.threshold:.2f}", f"{c.kept:.0%}", _share(c.precision)) for c in found.curve]
    out_table(("threshold", "kept", "precision"), cuts[:1] + cuts[10:])


def _share(share: Share) -> str:
    return f"{share.value:4.0%} ({share.low * 100:.0f}-{share.high * 100:.0f})"


@commands.command()
def evaluate(
    context: typer.Context,
    name: Name,
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="A file of triples, or a source.")],
    against: Annotated[
        str | None, typer.Option(metavar="NAME", help="A second source, for epsilon dominance.")
    ] = None,
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="Leave out the rest.")] = 0,
    as_json: Json = False,
) -> None:
    """Give a source's precision, recall and F1 against gold triples."""
    kb = knowledge_base(context)
    results = {n: kb.evaluate(n, gold, min_confidence) for n in (name, against) if n}
    rivals = [(name, against), (against, name)] if against else []
    epsilons = {one: epsilon(results[one], results[other]) for one, other in rivals}
    if as_json:
        rival = {"against": asdict(results[against]), "epsilon": epsilons} if against else {}
        out_json(asdict(results[name]) | rival)
        return
    for source, result in results.items():
        rows = [(n, *astuple(a)) for n, a in (result.relations | {"total": result.total}).items()]
        out_table((source, "found", "gold", "correct", "precision", "recall", "F1"), rows)
        if result.other_relations:
            say(
                f"Left out {result.other_relations:,} triples of relations that the gold set lacks."
            )
        if against:
            out()
    if against:
        out_table(("source", "over", "epsilon"), [(a, b, epsilons[a]) for a, b in rivals])
