"""Train the confidence model on the labelled samples, and report on documents that it never saw.

Each corpus that a file of labels names is built, and its edges are joined to the labels. The
documents fall in five folds, and each `test` row is rated by a model fitted to the other folds.
`train` rows are fitted but not reported, and count for less: the grammars were tuned on them, so
their commonest errors are gone. With `--write`, a fit to all the rows becomes the shipped default.
"""

import zlib
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks import harness
from ontokb.core.sources import DEFAULT_THRESHOLD
from ontokb.core.terms import normalised
from ontokb.core.triples import oriented
from ontokb.evaluate.calibration import labelled
from ontokb.evaluate.statistics import calibration_error, pearson, roc_area, weighted_share
from ontokb.files.tables import Columns, read_table
from ontokb.kb import KnowledgeBase
from ontokb.score.evidence import INFERRED
from ontokb.score.features import feature_groups
from ontokb.score.fitting import fit
from ontokb.score.model import DEFAULTS, Examples, Model
from ontokb.score.scoring import Scorer
from ontokb.text.corpus import Corpus

TRIPLE = ["subject", "relation", "object"]
COLUMNS = Columns(required=("doc", *TRIPLE, "label", "corpus", "split"))
FOLDS = 5
TUNED_WEIGHT = 0.3
COSTA = {"HYPERNYM_OF": 0.66, "PART_OF": 0.38, "PURPOSE_OF": 0.24}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--labels", type=Path, default=Path("labels"), help="holds LANG.tsv")
    parser.add_argument("--kb", type=Path, help="keep the builds here, to annotate only once")
    parser.add_argument("--write", type=Path, nargs="?", const=DEFAULTS, help="save the model")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch, KnowledgeBase(arguments.kb or scratch) as kb:
        labels, population = gather(kb, arguments)
    counts = ", ".join(
        f"{n:,} {lang}" for lang, n in labels.rows["lang"].value_counts().sort("lang").rows()
    )
    about = f"Fitted by benchmarks/quality/confidence.py to model-labelled triples: {counts}."
    model = fit(Model.prior(), labels).model_copy(update={"about": about})
    print(f"\n{about}")
    if arguments.write:
        model.save(arguments.write)
    report(held_out(labels), population.rows.with_columns(confidence=model.confidence(population)))
    ablate(labels)


def held_out(labels: Examples) -> pl.DataFrame:
    """The `test` rows, each with a confidence from a model that never saw its document."""
    # Halved, since the lowest bit of this checksum is what splits train from test.
    folds = np.array([zlib.crc32(doc.encode()) // 2 % FOLDS for doc in labels.rows["doc"]])
    confidence = np.empty(len(folds))
    for fold in range(FOLDS):
        model = fit(Model.prior(), labels.take(folds != fold))
        confidence[folds == fold] = model.confidence(labels.take(folds == fold))
    return labels.rows.with_columns(confidence=confidence).filter(split="test")


def gather(kb: KnowledgeBase, arguments: Namespace) -> tuple[Examples, Examples]:
    """The labelled edges, and all the edges of their corpora."""
    parts, population = [], []
    for file in sorted(arguments.labels.glob("*.tsv")):
        table = read_labels(file, kb.inventory.symmetric)
        for (name,), labels in table.group_by("corpus", maintain_order=True):
            source = kb.build(arguments.data / "corpora" / name, file.stem, name=name).source
            edges = kb.store.triples(name).edges.sort(TRIPLE)
            scorer = Scorer.for_rating(Corpus.open(kb.folder, source.corpus), kb.inventory)
            everything = edges.with_row_index().select("index", corpus=pl.lit(name))
            population.append(labelled(scorer, edges, everything))
            found = labels.join(edges.select(TRIPLE).with_row_index(), TRIPLE).drop(TRIPLE)
            print(f"{name}: {found.height:,} of {labels.height:,} labelled triples are extracted")
            if found.height:
                parts.append(labelled(scorer, edges, found))
    if not parts:
        raise SystemExit(f"no labels of extracted triples in {arguments.labels}")
    return Examples.joined(parts), Examples.joined(population)


def read_labels(file: Path, symmetric: frozenset[str]) -> pl.DataFrame:
    """A triple's last label stands. One that training has seen, in any corpus, is no test."""
    table = read_table(file, COLUMNS).with_columns(normalised(pl.col("subject", "object")))
    sound = pl.col("label").is_in(list("0123")) & pl.col("split").is_in(["train", "test"])
    for line in table.filter(~sound.fill_null(False))["line"]:
        raise SystemExit(f"{file}:{line}: expected a label from 0 to 3, and train or test")
    label, trained = pl.col("label").cast(pl.Int64), pl.col("split") == "train"
    return (
        oriented(table, symmetric)
        .filter(trained | ~trained.any().over(TRIPLE))
        .unique([*TRIPLE, "corpus"], keep="last", maintain_order=True)
        .select(
            *TRIPLE, "doc", "corpus", "split", right=(label == 3).cast(pl.Float64), grade=label / 3
        )
        .with_columns(weight=pl.when(trained).then(TUNED_WEIGHT).otherwise(1.0), coverage=1.0)
    )


def log_loss(confidence: np.ndarray, right: np.ndarray) -> float:
    return float(-np.log(np.where(right == 1, confidence, 1 - confidence).clip(1e-4)).mean())


def report(rows: pl.DataFrame, everything: pl.DataFrame) -> None:
    """A labelled triple stands for its share of the triples of its corpus and stratum."""
    cell = ["corpus", "stratum"]
    rows = rows.join(everything.group_by(cell).len("size"), cell)
    rows = rows.with_columns(weight=pl.col("size") / pl.len().over(cell))
    covered = everything.join(rows, cell, how="semi")
    print(f"The test split's strata hold {covered.height:,} of {everything.height:,} triples.")
    print(f"Kept is at {DEFAULT_THRESHOLD}. Weighted to the corpora: right, kept, precision, ECE.")
    print(f"{'':22}{'n':>6}{'right':>7}{'kept':>7}{'of all':>7}{'precision':>18}", end="")
    print(
        f"{'ECE':>7}{'| plain:':>9}{'kept':>6}{'prec.':>7}{'ECE':>7}{'ROC':>7}{'r':>7}{'Costa':>7}"
    )
    cuts = {"pattern-extracted": ~INFERRED}
    cuts |= {
        f"  {lang}": ~INFERRED & (pl.col("lang") == lang) for lang in sorted(set(rows["lang"]))
    }
    cuts |= {name: pl.col("stratum") == name for name in sorted(set(rows["stratum"]))}
    for name, cut in (cuts | {"all": pl.lit(True)}).items():
        if (part := rows.filter(cut)).height:
            of_all = (covered.filter(cut)["confidence"] >= DEFAULT_THRESHOLD).mean()
            print(f"{name:22}{figures(part, of_all)}{shown(COSTA.get(name))}")


def figures(rows: pl.DataFrame, of_all: float) -> str:
    confidence, right, grade, weight = (
        rows[n].to_numpy() for n in ("confidence", "right", "grade", "weight")
    )
    kept, interval, plain = confidence >= DEFAULT_THRESHOLD, "-", None
    if kept.any():
        share, plain = weighted_share(right[kept], weight[kept]), right[kept].mean()
        interval = f"{share.value:.3f} ({share.low:.2f}-{share.high:.2f})"
    weighted = shown(np.average(right, weights=weight), np.average(kept, weights=weight), of_all)
    errors = [calibration_error(confidence, right, w) for w in (weight, np.ones(len(weight)))]
    ranking = shown(roc_area(confidence, right == 1), pearson(confidence, grade))
    unweighted = shown(kept.mean(), plain, errors[1])
    return f"{len(right):6}{weighted}{interval:>18}{shown(errors[0])}{'':8}{unweighted}{ranking}"


def ablate(labels: Examples) -> None:
    """Each group of features beside the rule's alone, and what the whole loses without it."""
    groups = feature_groups()
    owners = np.array([name for name, group in groups.items() for _ in group])

    def tried(kept: np.ndarray) -> str:
        rows = held_out(Examples(labels.rows, labels.values * kept))
        confidence, right, grade = (rows[n].to_numpy() for n in ("confidence", "right", "grade"))
        return shown(
            roc_area(confidence, right == 1),
            pearson(confidence, grade),
            log_loss(confidence, right),
        )

    print(f"\n{'ROC, r, log loss':22}{'rule and this group':>21}{'all but this group':>28}")
    print(f"{'rule':22}{tried(owners == 'rule')}")
    for name in list(groups)[1:]:
        print(f"{name:22}{tried(np.isin(owners, ['rule', name]))}{'':7}{tried(owners != name)}")
    print(f"{'all':22}{tried(owners != '')}")


def shown(*values: float | None) -> str:
    return "".join(f"{'-':>7}" if value is None else f"{value:7.3f}" for value in values)


if __name__ == "__main__":
    main()
