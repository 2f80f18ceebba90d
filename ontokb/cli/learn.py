"""`learn`, `learners` and `classify`."""

from pathlib import Path
from typing import Annotated

import typer

from ontokb.cli.options import Grammars, Json, knowledge_base
from ontokb.cli.terminal import cell, out, out_json, out_table, say
from ontokb.kb.learning import CLASSIFYING, USUAL_SETTINGS, Material
from ontokb.learn.settings import LONGEST_PATTERN, Settings
lazy from ontokb.learn.learned import Learned

commands = typer.Typer()

_METHODS = "lmi, mi, hearst, ravichandran-hovy, espresso, tease, dirt, glickman-dagan or wordnet"
_LISTED = 20

Seeds = Annotated[
    Path | None, typer.Argument(metavar="[SEEDS]", help="a:b lines, or a table of pairs.")
]
Relation = Annotated[
    str | None, typer.Option(metavar="NAME", help="What the first term is of the second.")
]
Corpus = Annotated[
    str | None, typer.Option(metavar="SOURCE", help="Read the text of this built source.")
]
Reference = Annotated[
    str | None,
    typer.Option(metavar="SOURCE", help="A stored source to take seeds, or a wordnet, from."),
]
Prototypes = Annotated[
    list[str] | None,
    typer.Option("--prototype", metavar="PATTERN", help="Harvest seeds around 'X causes Y'."),
]
Lang = Annotated[str | None, typer.Option("--lang", "-l", help="If the corpus has several.")]
Longest = Annotated[
    int, typer.Option(min=1, max=LONGEST_PATTERN, help="The most words in a pattern.")
]
Nouns = Annotated[bool, typer.Option(help="Whether a pattern may hold a noun.")]


@commands.command()
def learn(
    context: typer.Context,
    seeds: Seeds = None,
    relation: Relation = None,
    corpus: Corpus = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=f"{_METHODS}.")] = "lmi",
    grammar: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="Write accepted patterns to this folder or .grammar file."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace that grammar file.")] = False,
    pairs: Annotated[Path | None, typer.Option(help="Write the new pairs to this table.")] = None,
    classes: Annotated[
        Path | None, typer.Option(help="Write the classes of patterns to this table.")
    ] = None,
    reference: Reference = None,
    prototypes: Prototypes = None,
    harvest: Annotated[
        int, typer.Option(min=1, help="How many seeds to harvest.")
    ] = USUAL_SETTINGS.harvest,
    longest: Longest = USUAL_SETTINGS.longest,
    nouns: Nouns = True,
    min_seeds: Annotated[
        int, typer.Option(min=1, help="Accept a pattern only if it joins this many pairs.")
    ] = USUAL_SETTINGS.min_seeds,
    min_reliability: Annotated[
        float, typer.Option(min=0, max=1, help="Accept none less reliable.")
    ] = USUAL_SETTINGS.min_reliability,
    accept: Annotated[
        int, typer.Option(min=1, help="The most patterns to accept.")
    ] = USUAL_SETTINGS.accept,
    rounds: Annotated[int, typer.Option(min=1, help="Of bootstrapping.")] = USUAL_SETTINGS.rounds,
    limit: Annotated[int, typer.Option(min=1, help="How many patterns to show.")] = 30,
    lang: Lang = None,
    grammars: Grammars = None,
    as_json: Json = False,
) -> None:
    """Learn a relation's patterns and new pairs from example pairs."""
    material = Material(corpus, reference, prototypes or (), lang, grammars)
    settings = Settings(longest, nouns, min_seeds, min_reliability, accept, rounds, harvest)
    learned = knowledge_base(context).learn(seeds, relation, material, method, settings)
    _say_missing(learned)
    _show(learned, limit, as_json)
    if pairs:
        say(f"Wrote {learned.write_pairs(pairs):,} new pairs to {pairs}")
    if classes:
        say(f"Wrote {learned.write_classes(classes):,} patterns to {classes}")
    if grammar:
        written = learned.write_grammar(grammar, overwrite=force)
        say(f"Wrote {written}. Run it with: ontokb build --grammars {grammar}")


def _say_missing(learned: Learned) -> None:
    missing, count = learned.missing, learned.seeds.height
    if count:
        say(f"{learned.relation}: patterns join {count - missing.height:,} of {count:,} seeds.")
    for subject, object_, reason in missing.head(_LISTED).rows():
        say(cell(f"  {subject}:{object_}: {reason}"))
    if missing.height > _LISTED:
        say(f"  and {missing.height - _LISTED:,} more")


def _show(learned: Learned, limit: int, as_json: bool) -> None:
    patterns = learned.patterns(limit)
    if learned.is_clustering:
        classes = learned.classes.sort("score", descending=True, maintain_order=True)
        if as_json:
            out_json(classes.to_dicts())
        else:
            out_table(classes.columns, learned.classes.rows())
    elif as_json:
        out_json(patterns.to_dicts())
    else:
        rows = [
            (*row, "yes" if accepted else "", _short(examples[0]))
            for *row, accepted, examples in patterns.drop("direction").rows()
        ]
        out_table((*patterns.drop("direction", "examples").columns, "example"), rows)
    if not patterns["accepted"].any():
        say("No pattern is accepted. Add seeds, or lower --min-seeds or --min-reliability.")


def _short(sentence: str) -> str:
    return sentence if len(sentence) <= 80 else sentence[:79] + "…"


@commands.command()
def learners(
    context: typer.Context,
    seeds: Seeds = None,
    relation: Relation = None,
    corpus: Corpus = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="NAME", help=f"{_METHODS}. [default: all]"),
    ] = None,
    held_out: Annotated[
        Path | None, typer.Option(help="Pairs to test on. [default: part of the seeds]")
    ] = None,
    reference: Reference = None,
    prototypes: Prototypes = None,
    longest: Longest = USUAL_SETTINGS.longest,
    nouns: Nouns = True,
    lang: Lang = None,
    grammars: Grammars = None,
    as_json: Json = False,
) -> None:
    """Compare learners on the same seeds and held-out pairs."""
    material = Material(corpus, reference, prototypes or (), lang, grammars)
    table = knowledge_base(context).compare_learners(
        seeds,
        relation,
        material,
        methods or (),
        held_out=held_out,
        settings=Settings(longest, nouns),
    )
    if as_json:
        out_json(table.to_dicts())
    else:
        out_table(table.columns, table.rows())


@commands.command()
def classify(
    context: typer.Context,
    first: Annotated[str, typer.Argument(metavar="A", help="A term, or a file of pairs.")],
    second: Annotated[str | None, typer.Argument(metavar="[B]")] = None,
    corpus: Corpus = None,
    seeds: Annotated[
        Path | None,
        typer.Option(help="Subject, relation, object rows. [default: what `learn` was given]"),
    ] = None,
    reference: Reference = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="linear, patterns, cosine-lmi or cosine-mi.")
    ] = "linear",
    longest: Longest = CLASSIFYING.longest,
    nouns: Nouns = True,
    lang: Lang = None,
    grammars: Grammars = None,
    as_json: Json = False,
) -> None:
    """Name the relation between two terms, from the patterns that join them."""
    pairs = Path(first) if second is None else [(first, second)]
    material = Material(corpus, reference, (), lang, grammars)
    table = knowledge_base(context).classify(
        pairs, seeds, material, method, Settings(longest, nouns)
    )
    if as_json:
        out_json(table.to_dicts())
        return
    rows = []
    for a, b, relation, direction, score, patterns, _, reason in table.rows():
        triple = f"{b} {relation} {a}" if direction == "backward" else f"{a} {relation} {b}"
        rows.append((a, b, triple if relation else "unknown", score, reason or "; ".join(patterns)))
    out_table(("X", "Y", "answer", "score", "evidence"), rows)
    if second is not None and table["example"][0]:
        out(f"\n{cell(table['example'][0])}")
