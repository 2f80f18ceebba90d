"""`score`, `similar` and `calibrate`."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from ontokb.cli.options import Grammars, Json, knowledge_base
from ontokb.cli.terminal import out, out_json, out_table, say
from ontokb.kb.scoring import Counting, Wiki
lazy from ontokb.score.similarity import OF_PAIR, OF_TRIPLE

commands = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The source.")]
Corpus = Annotated[
    str | None, typer.Option(metavar="NAME", help="Count in the text of this built source.")
]
Contexts = Annotated[
    Literal["document", "sentence"],
    typer.Option("--context", help="Where two terms must meet to count as together."),
]


@commands.command()
def score(
    context: typer.Context,
    name: Name,
    corpus: Corpus = None,
    contexts: Contexts = "document",
    mediawiki: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Send the terms to this wiki's api.php for hit counts."),
    ] = None,
    rate: Annotated[float, typer.Option(help="The most requests a second to the wiki.")] = 1,
    grammars: Grammars = None,
    as_json: Json = False,
) -> None:
    """Compute a source's metrics and confidence again."""
    wiki = Wiki(mediawiki, rate) if mediawiki else None
    counts = knowledge_base(context).score(name, Counting(corpus, contexts, grammars), wiki)
    if as_json:
        out_json(counts)
    else:
        out_table(("metric", "triples with it"), counts.items())


@commands.command()
def similar(
    context: typer.Context,
    term: Annotated[str, typer.Argument(metavar="TERM")],
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]")] = None,
    corpus: Corpus = None,
    contexts: Contexts = "document",
    lang: Annotated[
        str | None, typer.Option("--lang", "-l", help="If the corpus has several.")
    ] = None,
    by: Annotated[
        str, typer.Option(metavar="METRIC", help="What ranks the nearest.")
    ] = "lsa_tfidf",
    limit: Annotated[int, typer.Option(min=1, help="How many nearest terms.")] = 20,
    grammars: Grammars = None,
    as_json: Json = False,
) -> None:
    """Show every metric for two terms, or one term's nearest."""
    kb, counting = knowledge_base(context), Counting(corpus, contexts, grammars)
    if other is None:
        table = kb.nearest(term, counting, lang, by).head(limit)
    else:
        table = kb.similarity(term, other, counting, lang)
    if as_json:
        out_json(table.to_dicts())
    elif other is None:
        out_table(table.columns, table.rows())
    else:
        out_table(("metric", "value"), [(metric, table[metric][0]) for metric in OF_PAIR])
        out()
        out_table(("relation", *OF_TRIPLE), table.select("relation", *OF_TRIPLE).rows())
        if table["cocitation"][0] is None:
            say("The corpus lacks one of the terms, so its metrics are blank.")


@commands.command()
def calibrate(
    context: typer.Context,
    name: Name,
    reference: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Learn from this source, not from judgements."),
    ] = None,
    learner: Annotated[
        Literal["logistic", "linear", "isotonic", "tree"], typer.Option(help="The kind of model.")
    ] = "logistic",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Undo the calibration.")] = False,
    as_json: Json = False,
) -> None:
    """Refit a source's confidence to judgements or to a reference."""
    kb = knowledge_base(context)
    if reset:
        if dry_run or reference:
            raise typer.BadParameter("--reset takes no --dry-run or --reference")
        kb.reset_calibration(name)
        say(f"'{name}' is no longer calibrated.")
        return
    strata = kb.calibrate(name, reference, learner, apply=not dry_run)
    if as_json:
        out_json({stratum: asdict(figures) for stratum, figures in strata.items()})
        return
    out_table(
        ("relation", "labels", "ROC area", "was", "correlation", "was", "calibration error", "was"),
        [
            (
                stratum,
                c.labels,
                *(
                    v
                    for key, new in asdict(c.fitted).items()
                    for v in (new, getattr(c.shipped, key))
                ),
            )
            for stratum, c in strata.items()
        ],
    )
    say("Cross-validated, in five folds; 'was' is the shipped model.")
    say("Nothing was changed." if dry_run else f"'{name}' is rescored. --reset undoes it.")
