"""Average precision of the pattern scores on the five sets of Roller, Kiela and Nickel (2018).

The scores come from that paper's counts of Hearst patterns. The form of the directed score was
chosen on the validation rows (`--fold val`); the test rows are reported.
"""

from statistics import fmean

import polars as pl
from sklearn.metrics import average_precision_score

from benchmarks import harness
from ontokb.score.smoothing import Smoothed

FILES = ("bless.tsv.gz", "eval.tsv.gz", "leds.tsv", "shwartz.tsv.gz", "wbless.tsv")
PUBLISHED = {"counts": (0.49, 0.37, 0.71, 0.29, 0.74), "plain SVD": (0.76, 0.46, 0.83, 0.40, 0.96)}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--fold", choices=("val", "test"), default="test")
    arguments = parser.parse_args()
    folder = arguments.data / "gold" / "hypernymysuite"
    tsv = {"separator": "\t", "quote_char": None}
    names = ["object", "subject", "count"]
    counts = pl.read_csv(
        folder / "hearst_counts.txt.gz", has_header=False, new_columns=names, **tsv
    )
    sets = [
        pl.read_csv(folder / file, infer_schema=False, **tsv)
        .filter(fold=arguments.fold)
        .select(subject="word2", object="word1", right=pl.col("label") == "True")
        for file in FILES
    ]
    smoothed = Smoothed(counts)
    scorers = {
        "counts": lambda pairs: pairs.join(counts, names[:2], "left", maintain_order="left")[
            "count"
        ].fill_null(0),
        "plain SVD": smoothed.plain,
        "directed SVD": smoothed.directed,
    }
    print(f"{'':24}", *(f"{name.split('.')[0]:>8}" for name in (*FILES, "mean")))
    for name, scorer in scorers.items():
        # An unknown word gets the lowest score.
        row(
            name,
            [
                average_precision_score(s["right"], scorer(s).fill_null(strategy="min"))
                for s in sets
            ],
        )
        if name in PUBLISHED and arguments.fold == "test":
            row(f"{name}, published", PUBLISHED[name])


def row(name: str, figures: list[float] | tuple[float, ...]) -> None:
    print(f"{name:24}", *(f"{figure:8.3f}" for figure in (*figures, fmean(figures))))


if __name__ == "__main__":
    main()
