"""Edges as people read them, and the options that choose among them."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ontokb.cli.terminal import cell, out, styled
from ontokb.core.sources import Page
from ontokb.graph.edges import Edge, term_pattern
lazy from ontokb.graph.entries import Entry, Group

Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to list.")]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, metavar="X", help="Leave out triples of lower confidence.")
]
Relations = Annotated[
    list[str] | None, typer.Option("--relation", "-r", metavar="NAME", help="Only this relation.")
]

_BOLD, _DIM = 1, 2
_INDENT = " " * 8
_QUOTED = 150


def out_entry(entry: Entry, page: Page) -> None:
    lemma = cell(entry.term.lemma)
    out(f"{styled(lemma, _BOLD)} {styled(f'({cell(entry.term.lang)})', _DIM)}")
    for sense in entry.senses if not page.offset else ():
        where = styled(cell(f"{sense.source} {sense.synset}"), _DIM)
        out(f"  • {cell(sense.gloss)}  {where}" if sense.gloss else f"  • {where}")
    for group in entry.groups:
        if page.offset and not group.edges:
            continue
        out("\n" + _heading(lemma, group))
        out_edges([(edge.other_than(entry.term).lemma, edge) for edge in group.edges])
        if (more := group.total - page.offset - len(group.edges)) > 0:
            turn = page.offset // page.limit + 2 if page.limit else 1
            hint = f"… and {more:,} more: --relation {cell(group.relation)} --page {turn}"
            out(styled(_INDENT + hint, _DIM))
    out()


def _heading(lemma: str, group: Group) -> str:
    relation = cell(group.relation)
    reading = f"… {relation} {lemma}" if group.direction == "in" else f"{lemma} {relation} …"
    if group.role in ("subject", "object"):
        return f"{styled(reading, _BOLD)} ({group.total:,})"
    return f"{styled(cell(group.role), _BOLD)} ({group.total:,})  {styled(reading, _DIM)}"


def out_edges(titled: Sequence[tuple[str, Edge]]) -> None:
    """Each edge under a title: its confidence, its example and the reasons for its confidence."""
    width = min(48, max((len(title) for title, _ in titled), default=0))
    for title, edge in titled:
        facts = [edge.source]
        for name in ("mentions", "resources"):
            if (count := edge.properties.get(name, 1)) != 1:
                facts.append(f"{cell(count)} {name}")
        origin = styled(cell(", ".join(facts)), _DIM)
        verdict = styled("  judged wrong", _BOLD) if edge.rejected else ""
        out(f"  {edge.confidence:.2f}  {cell(title):{width}}  {origin}{verdict}")
        if "sentence" in edge.properties:
            doc = styled(cell(edge.properties.get("doc")), _DIM)
            out(f"{_INDENT}“{_quoted(edge)}” {doc}".rstrip())
        if reasons := edge.properties.get("reasons"):
            out(_INDENT + styled(cell("  ".join(reasons)), _DIM))


def _quoted(edge: Edge) -> str:
    """The part of the example around its two terms, which stand out."""
    sentence, terms = cell(edge.properties["sentence"]), term_pattern(edge.record())
    firsts = {found[0]: found.span() for found in reversed(list(terms.finditer(sentence)))}
    first, last = min(firsts.values(), default=(0, 0))[0], max(firsts.values(), default=(0, 0))[1]
    if len(sentence) > _QUOTED:
        room = max(20, (_QUOTED - (last - first)) // 2)
        start = sentence.rfind(" ", 0, max(0, first - room)) + 1
        end = sentence.find(" ", last + room)
        sentence = "…" * (start > 0) + (sentence[start:] if end < 0 else sentence[start:end] + "…")
    return terms.sub(lambda found: styled(found[0], _BOLD), sentence)
