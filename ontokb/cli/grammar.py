"""`grammar check` and `grammar explain`."""

from typing import Annotated

import typer

from ontokb.cli.options import Grammars, Lang
from ontokb.cli.terminal import TerminalProgress, out, out_table, say
lazy from ontokb.extract.grammar import languages
lazy from ontokb.extract.workbench import Workbench

commands = typer.Typer()
_group = typer.Typer(no_args_is_help=True)
commands.add_typer(_group, name="grammar", help="Check grammars, and see how they read a sentence.")


@_group.command()
def check(
    lang: Annotated[
        str | None, typer.Option("--lang", "-l", help="Only this language. [default: all]")
    ] = None,
    grammars: Grammars = None,
) -> None:
    """Run every rule's examples."""
    failed = False
    for each in [lang] if lang else languages(grammars):
        bench = Workbench(each, grammars, TerminalProgress())
        failures = list(bench.check())
        for failure in failures:
            out(str(failure))
        statements = bench.grammar.statements
        examples = sum(len(statement.examples) for statement in statements)
        out(f"{each}: {len(statements)} rules, {examples} examples, {len(failures)} failures")
        if bare := [statement.id for statement in statements if not statement.examples]:
            say(f"{each}: no example for {', '.join(bare)}")
        failed |= bool(failures)
    raise typer.Exit(failed)


@_group.command()
def explain(
    sentence: Annotated[str, typer.Argument(help="A sentence, or a few.")],
    lang: Lang = "pt",
    title: Annotated[str | None, typer.Option(help="The title of its document.")] = None,
    grammars: Grammars = None,
) -> None:
    """Show a sentence's tags, the rules that matched, and why a candidate was dropped."""
    bench = Workbench(lang, grammars, TerminalProgress())
    for tokens, candidates in bench.explain(sentence, title):
        out_table(("word", "lemma", "tag", "features"), tokens)
        out()
        if not candidates:
            out("No rule matched.\n")
            continue
        rows = [
            (c.triple, c.rule.id, f"dropped: {c.dropped}" if c.dropped else "kept")
            for c in sorted(candidates, key=lambda c: bool(c.dropped))
        ]
        out_table(("triple", "rule", "outcome"), rows)
        out()
