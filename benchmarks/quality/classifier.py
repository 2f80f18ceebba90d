"""Accuracy of `classify` on pairs that share no term with its seeds, and Benotto's table of MI.

The models' settings were chosen with `--part tune`, which asks the pairs that share one term with
the seeds' half of the vocabulary, and so none of the test pairs.
"""

import gzip
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import polars as pl

from benchmarks import corpora, harness
from ontokb import Document, KnowledgeBase
from ontokb.evaluate.statistics import wilson
from ontokb.kb.learning import CLASSIFYING
from ontokb.learn import spaces
from ontokb.learn.classifier import MODELS, Classifier
from ontokb.learn.links import lowered
from ontokb.learn.surface import Surface
from ontokb.learn.text import PAIR, Text
from ontokb.text.corpus import Corpus
from ontokb.triplesets.reading import read_triples

# Benotto's two experiments, in SemEval's names, and the relations that PAPEL has most of.
SEMEVAL = [
    ("Component-Whole", "Content-Container"),
    ("Cause-Effect", "Instrument-Agency", "Product-Producer"),
]
PAPEL = ("HYPERNYM_OF", "PART_OF", "PURPOSE_OF")
# The figures of her thesis that list seeds: for training, and for testing.
FIGURES = {"CAUSE_OF": (12, 15), "INSTRUMENT_OF": (13, 16), "PRODUCER_OF": (11, 14)}
LOCATIONS = 2
MOST_SEEDS = 500


def check_table(file: Path) -> None:
    """Each row goes through the expressions that rank patterns."""
    rows = pl.read_csv(file, separator="\t", quote_char=None).with_row_index()
    shared = rows.rename({"joint": "count", "pattern_count": "frequency"})
    shared = shared.rename({"pair_count": "probe_count"})
    ours = shared.group_by("index").agg(our_mi=spaces.mi(), our_lmi=spaces.lmi())
    agree = [(pl.col(name) - pl.col(f"our_{name}")).abs() < 1e-5 for name in ("mi", "lmi")]
    reproduced = rows.join(ours, "index").filter(agree).height
    print(f"Benotto's table: {reproduced} of {rows.height} rows reproduced")
    if reproduced < rows.height:
        raise SystemExit(1)


def text_of(kb: KnowledgeBase, name: str, lang: str, inputs) -> Text:
    if name not in [source.name for source in kb.sources()]:
        kb.build(inputs, lang, name=name)
    return Text(Corpus.open(kb.folder, kb.source(name).corpus), lang)


def semeval(data: Path) -> tuple[list[Document], pl.DataFrame]:
    """Its sentences without their marks, and each one's labelled pair."""
    with gzip.open(data / "gold/semeval2010-task8/TRAIN_FILE.TXT.gz", "rt") as file:
        entries = re.findall(r'^(\d+)\t"(.*)"\s*\n([\w-]+)(?:\(e(\d))?', file.read(), re.M)
    documents = [Document(n, re.sub(r"</?e\d>", "", text)) for n, text, _, _ in entries]
    rows = []
    for _, text, relation, first in entries:
        terms = re.findall(r"<e\d>(.*?)</e", text)
        rows.append((*(terms[::-1] if first == "2" else terms), relation))
    return documents, pl.DataFrame(rows, [*PAIR, "relation"], orient="row")


def divided(text: Text, pairs: pl.DataFrame, part: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Seeds and test pairs, by a hash of each term's last word, in the singular."""
    pairs = lowered(pairs).unique().filter(pl.len().over(pl.concat_list(PAIR).list.sort()) == 1)
    pairs = pairs.join(text.meetings(pairs), PAIR, how="semi").sort(PAIR)
    heads = {term: term.split()[-1] for side in PAIR for term in pairs[side]}
    keys = dict(text.words.select(pl.col("form").str.to_lowercase(), "key").sort("key").rows())
    lot = {term: crc32(keys.get(head, head).encode()) % 2 for term, head in heads.items()}
    one, other = (pl.col(side).replace_strict(lot) for side in PAIR)
    seeds, held = (pairs.filter(one == n, other == n) for n in (0, 1))
    if part == "tune":
        held = pairs.filter(one != other)
    return seeds.sample(fraction=1, shuffle=True, seed=0), held


def report(title: str, text: Text, seeds: pl.DataFrame, held: pl.DataFrame) -> None:
    """Every other test pair is asked backwards; an answer needs both relation and direction."""
    if held.is_empty():
        print(f"{title}: no test pair shares a sentence")
        return
    is_turned = pl.int_range(pl.len()) % 2 == 1
    asked = held.select(
        subject=pl.when(is_turned).then("object").otherwise("subject"),
        object=pl.when(is_turned).then("subject").otherwise("object"),
        truth="relation",
        way=pl.when(is_turned).then(pl.lit("backward")).otherwise(pl.lit("forward")),
    )
    majority = held["relation"].value_counts()["count"].max() / held.height
    print(f"{title}: {seeds.height} seeds, {held.height} test pairs, majority {majority:.1%}")
    for method in MODELS:
        answers = Classifier(text, seeds, frozenset(), method, CLASSIFYING).classify(asked)
        given = answers.hstack(asked).drop_nulls("relation")
        named = given.filter(pl.col("relation") == pl.col("truth"))
        directed = named.filter(pl.col("direction") == pl.col("way"))
        count = max(given.height, 1)
        share = wilson(named.height / count, count)
        print(
            f"  {method:<10} answers {given.height:>4} ({given.height / held.height:.1%}); "
            f"relation {share.value:.1%} ({share.low:.0%}-{share.high:.0%}); with direction "
            f"{directed.height / count:.1%}; right of all asked {named.height / held.height:.1%}",
            flush=True,
        )


def run(name: str, text: Text, pairs: pl.DataFrame, groups, part: str) -> None:
    seeds, held = divided(text, pairs, part)
    for relations in groups:
        chosen = pl.col("relation").is_in(relations)
        place = pl.int_range(pl.len()).over("relation")
        tested = held.filter(chosen).sample(fraction=1, shuffle=True, seed=0)
        # No relation may be so common that naming it always would pass for skill.
        most = 2 * tested["relation"].value_counts()["count"].min()
        title = f"{name} {', '.join(relations)}"
        tested = tested.filter(place < most)
        report(title, text, seeds.filter(chosen, place < MOST_SEEDS), tested)
        if len(relations) == 3:
            report(f"{title}, 20 seeds each", text, seeds.filter(chosen, place < 20), tested)


def figures(thesis: Path) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """The `a:b` lists of the appendix, whose captions stand under them."""
    pairs: list[tuple[str, str]] = []
    for line in thesis.read_text(encoding="utf-8", errors="replace").splitlines():
        if caption := re.match(r"FIGURE (\d+):", line):
            yield int(caption[1]), pairs
            pairs = []
        elif "\t" in line:
            pairs += re.findall(r"\b([A-Z]\w+):([A-Z]\w+)", line)


def italian(text: Text, thesis: Path) -> None:
    lists = dict(figures(thesis))
    forms = Surface(text, CLASSIFYING)
    tables: list[list[pl.DataFrame]] = [[], []]
    for relation, numbers in {"PART_OF": (1,), "LOCATION_OF": (LOCATIONS,), **FIGURES}.items():
        for use, number in enumerate(numbers):
            pairs = lowered(pl.DataFrame(lists[number], PAIR, orient="row")).unique().sort(PAIR)
            joined = forms.between(pairs).select(PAIR).n_unique()
            print(f"Benotto's figure {number}, {relation}: {joined} of {pairs.height} pairs joined")
            if relation in FIGURES:
                tables[use].append(pairs.with_columns(relation=pl.lit(relation)))
    seeds, held = map(pl.concat, tables)
    held = held.join(seeds, PAIR, how="anti", maintain_order="left")
    report("Benotto's three relations, her split (terms are shared)", text, seeds, held)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--table", type=Path, help="Benotto's rows of MI and LMI, as TSV")
    parser.add_argument("--thesis", type=Path, help="her thesis as text, for its Italian seeds")
    parser.add_argument("--kb", type=Path, help="a folder in which to keep the built corpora")
    parser.add_argument("--part", choices=("tune", "test"), default="test")
    parser.add_argument("--only", choices=("semeval", "papel", "italian"))
    given = parser.parse_args()
    data = given.data
    if given.table:
        check_table(given.table)
    with ExitStack() as stack:
        folder = given.kb or Path(stack.enter_context(TemporaryDirectory()))
        kb = stack.enter_context(KnowledgeBase(folder))
        if given.only in (None, "semeval"):
            documents, pairs = semeval(data)
            run("SemEval", text_of(kb, "semeval", "en", documents), pairs, SEMEVAL, given.part)
        if given.only in (None, "papel"):
            papel = read_triples([data / "references/papel-3.5"], "pt", kb.inventory).triples.edges
            nouns = papel.filter(subject_pos="NOUN", object_pos="NOUN").select(*PAIR, "relation")
            text = text_of(kb, "pt", "pt", corpora.paths(data, "pt"))
            run("PAPEL", text, nouns, [*combinations(PAPEL, 2), PAPEL], given.part)
        if given.thesis and given.only in (None, "italian"):
            italian(text_of(kb, "it", "it", corpora.paths(data, "it")), given.thesis)


if __name__ == "__main__":
    main()
