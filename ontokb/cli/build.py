"""`build` and `extract`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, cast

import typer

from ontokb.cli.options import Grammars, knowledge_base
from ontokb.cli.terminal import cell, out, out_table, say
from ontokb.core.sources import DEFAULT_THRESHOLD
from ontokb.kb.building import Built, Options
from ontokb.readers.options import ReadReport

commands = typer.Typer()

Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Files, folders or archives; - for standard input."),
]
Lang = Annotated[
    str, typer.Option("--lang", "-l", help="pt, it or en; or auto, to tell each document's.")
]
Lead = Annotated[bool, typer.Option("--lead", help="Read only each article's lead.")]
FirstSentence = Annotated[
    bool, typer.Option("--first-sentence", help="Read only each document's first sentence.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="NAME", help="A column or JSON field that holds text. Repeatable."
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes. Default: one for each core."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
]


@commands.command()
def build(
    context: typer.Context,
    paths: Paths,
    lang: Lang,
    name: Annotated[
        str | None,
        typer.Option(help="The source to add or replace. Default: the first path's name."),
    ] = None,
    reference: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A reference ontology to load beside it.")
    ] = None,
    grammars: Grammars = None,
    lead: Lead = False,
    first_sentence: FirstSentence = False,
    columns: Columns = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Turn text into a source of scored triples."""
    kb = knowledge_base(context)
    with _interruptible("Interrupted. The same command will resume from the shards that are done."):
        built = kb.build(paths, lang, name=name, reference=reference, **_options(context))
    _summarise(built, _command(context))
    _report(built.reading)


@commands.command()
def extract(
    context: typer.Context,
    paths: Paths,
    lang: Lang,
    grammars: Grammars = None,
    lead: Lead = False,
    first_sentence: FirstSentence = False,
    columns: Columns = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Print a line of JSON for each mention of a relation. Stores nothing."""
    with _interruptible("Interrupted."):
        extraction = knowledge_base(context).extract(paths, lang, **_options(context))
        for mentions in extraction:
            sys.stdout.write(mentions.write_ndjson())
            sys.stdout.flush()
    _report(extraction.report)


def _options(context: typer.Context) -> Options:
    """Those that the two commands share."""
    given = {name: context.params[name] for name in Options.__annotations__}
    return cast(Options, {name: value for name, value in given.items() if value is not None})


@contextmanager
def _interruptible(if_interrupted: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say(if_interrupted)
        raise typer.Exit(130) from None


def _report(reading: ReadReport) -> None:
    for note in reading.notes():
        say(cell(note))
    for failure in reading.failed:
        say(f"error: {cell(failure)}")
    if reading.failed:
        say(f"{_counted(len(reading.failed), 'file')} could not be read in full; the rest were.")
        raise typer.Exit(1)


def _summarise(built: Built, ontokb: str) -> None:
    source, reference = built.source, built.reference
    out(
        f"{'Rebuilt' if built.replaced else 'Built'} {source.name}: "
        f"{_counted(source.triples, 'triple')} between {_counted(source.terms, 'term')}, from "
        f"{_counted(source.documents, 'document')} ({_counted(source.tokens, 'token')})."
    )
    if built.reused:
        out(f"Used the stored annotations of {_counted(built.reused, 'document')}.")
    if reference:
        out(f"Loaded the reference {reference.name}: {_counted(reference.triples, 'triple')}.")
    if not built.relations:
        out(f'No rule matched. To see why, try: ontokb grammar explain --lang {source.lang} "..."')
        return
    out()
    out_table(
        ("relation", "triples", f"confidence {DEFAULT_THRESHOLD}+", "most confident"),
        ((*found[:3], f"{found.subject} → {found.object}") for found in built.relations),
    )
    name = shlex.quote(source.name)
    out(f"\nTry next:\n  {ontokb} show {shlex.quote(cell(built.relations[0].subject))}")
    if reference:
        out(f"  {ontokb} compare {name} {shlex.quote(reference.name)}")
    out(f"  {ontokb} export {shlex.quote(Path(source.name).name + '.ttl')} --source {name}")
    out(f"  {ontokb} serve")


def _command(context: typer.Context) -> str:
    """How to reach the same knowledge base again. A server's address may hold a password."""
    root = context.find_root()
    shown = {"kb": shlex.quote(str(root.params["kb"])), "neo4j": "URI"}
    typed = [n for n in shown if getattr(root.get_parameter_source(n), "name", "") == "COMMANDLINE"]
    return " ".join(["ontokb", *(f"--{name} {shown[name]}" for name in typed)])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
