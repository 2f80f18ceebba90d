"""`ingest`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ontokb.cli.options import Json, knowledge_base
from ontokb.cli.terminal import cell, out, out_json, out_table
from ontokb.kb.ingesting import Ingested

commands = typer.Typer()
_SHOWN = 5


@commands.command()
def ingest(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders, or - for stdin.")
    ],
    name: Annotated[
        str | None, typer.Option(help="The source's name. Default: the first path's.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option("--lang", "-l", help="Language of terms that have no tag.")
    ] = None,
    append: Annotated[
        bool, typer.Option("--append", help="Add to the source instead of replacing it.")
    ] = False,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Load the good rows; write the bad to a file.")
    ] = False,
    rejects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="That file. Default: NAME.rejects.tsv.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would load, and change nothing.")
    ] = False,
    json: Json = False,
) -> None:
    """Load a triple set or a reference ontology.

    Reads PAPEL, CSV, TSV, xlsx, JSON Lines, GraphML, WordNet, OMW, WN-LMF, SKOS, OWL and OntoLex.
    """
    result = knowledge_base(context).ingest(
        paths,
        name,
        lang,
        append=append,
        skip_bad_rows=skip_bad_rows,
        rejects=rejects,
        dry_run=dry_run,
    )
    if json:
        out_json(result._asdict() | {"source": result.source._asdict()})
        return
    source = result.source
    counts = [_count(source.triples, "triple"), _count(source.terms, "term")]
    counts += [_count(source.synsets, "synset")] if source.synsets else []
    verb = "would hold" if dry_run else "holds"
    out(f"Source {cell(source.name)} ({source.lang}) {verb} {', '.join(counts)}.\n")
    out_table(("relation", "read"), result.relations.items())
    if remarks := _remarks(result):
        out("\n" + "\n".join(remarks))


def _remarks(result: Ingested) -> list[str]:
    where = f": see {result.rejects}" if result.rejects else "."
    unknown, skipped = result.unknown_relations, [path.name for path in result.skipped_files]
    remarks = [
        (result.repeats, "repeated row", "merged."),
        (result.bad_rows, "bad row", f"left out{where}"),
        (result.undefined_targets, "link", "to undefined targets left out."),
        (len(unknown), "unknown relation", f"kept by name: {_some(unknown)}"),
        (len(skipped), "file", f"with no triples skipped: {_some(skipped)}"),
    ]
    lines = [cell(f"{_count(count, noun)} {rest}") for count, noun, rest in remarks if count]
    if result.source.synsets and result.relations.keys() <= {"SYNONYM_OF"}:
        lines.append("For more than synonyms, ingest it together with the wordnet it translates.")
    return lines


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + ", …" * (len(names) > _SHOWN)
