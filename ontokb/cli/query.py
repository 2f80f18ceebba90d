"""Commands that look at what is stored, and `drop`."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

import typer

from ontokb.cli.evidence import Limit, MinConfidence, Relations, out_entry
from ontokb.cli.options import Json, knowledge_base
from ontokb.cli.terminal import cell, out_json, out_table, say
from ontokb.core.sources import Page, Selection, Source
lazy from ontokb.graph.store import Row

commands = typer.Typer()


@commands.command()
def show(
    context: typer.Context,
    term: Annotated[list[str], typer.Argument(metavar="TERM", help="One word or several.")],
    source: Annotated[
        list[str] | None, typer.Option("--source", "-s", metavar="NAME", help="Only this source.")
    ] = None,
    relation: Relations = None,
    lang: Annotated[str | None, typer.Option("--lang", "-l", help="Only this language.")] = None,
    min_confidence: MinConfidence = 0.0,
    limit: Limit = 10,
    page: Annotated[int, typer.Option(min=1, help="Which page of each relation.")] = 1,
    as_json: Json = False,
) -> None:
    """Show a term's relations, with their evidence."""
    langs = (lang,) if lang else ()
    selection = Selection(tuple(source or ()), tuple(relation or ()), langs, min_confidence)
    part = Page(limit, limit * (page - 1))
    entries = knowledge_base(context).show(" ".join(term), selection, part)
    if as_json:
        out_json([entry.record() for entry in entries])
        return
    for entry in entries:
        out_entry(entry, part)
    if not entries:
        say("The term is there, but none of its relations passes these options.")


@commands.command()
def sources(context: typer.Context, as_json: Json = False) -> None:
    """List what is stored."""
    kb = knowledge_base(context)
    found = kb.sources()
    if as_json:
        out_json([source._asdict() for source in found])
    elif found:
        fields = [f for f in Source._fields if f != "corpus" and any(getattr(s, f) for s in found)]
        out_table(fields, ([getattr(source, f) or None for f in fields] for source in found))
    if not found:
        say(str(kb.store.catalogue().empty()))


@commands.command()
def drop(context: typer.Context, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Remove a source."""
    source = knowledge_base(context).drop(name)
    say(f"Dropped {cell(source.name)}, with its {source.triples:,} triples.")


@commands.command()
def cypher(
    context: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    parameter: Annotated[
        list[str] | None,
        typer.Option(
            "--param", "-p", metavar="NAME=VALUE", help="A parameter: JSON, or else text."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run a read-only Cypher query."""
    parameters: dict[str, object] = {}
    for name, text in _assignments(parameter or ()).items():
        parameters[name] = text
        with suppress(ValueError):
            parameters[name] = json.loads(text)
    _out_rows(knowledge_base(context).cypher(query, **parameters), as_json)


@commands.command()
def query(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    parameters: Annotated[list[str] | None, typer.Argument(metavar="[PARAMETER=VALUE]...")] = None,
    as_json: Json = False,
) -> None:
    """Run a ready-made query, such as `ancestors term=cão`, or list them."""
    kb = knowledge_base(context)
    if name:
        rows = kb.run(name, **_assignments(parameters or ()))
    else:
        rows = [
            {"name": q.name, "needs": " ".join(f"{p}=" for p in q.required), "finds": q.summary}
            for q in kb.queries()
        ]
    _out_rows(rows, as_json)


def _assignments(words: Iterable[str]) -> dict[str, str]:
    for word in words:
        if not word.partition("=")[0].isidentifier() or "=" not in word:
            raise typer.BadParameter(f"expected NAME=VALUE, such as term=cão, not {word!r}")
    return dict(word.split("=", 1) for word in words)


def _out_rows(rows: list[Row], as_json: bool) -> None:
    def flat(value: object) -> object:
        is_nested = isinstance(value, list | dict)
        return json.dumps(value, ensure_ascii=False, default=str) if is_nested else value

    if as_json:
        out_json(rows)
    elif rows:
        out_table(list(rows[0]), ([flat(value) for value in row.values()] for row in rows))
    else:
        say("No rows.")
