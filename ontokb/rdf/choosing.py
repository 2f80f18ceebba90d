"""Which triples an export takes, and the temporary files that hold them meanwhile."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from ontokb.core.properties import KEY
from ontokb.core.sources import DEFAULT_THRESHOLD

BATCH = 10_000
"""Rows at a time. An edge becomes up to 8 kB of N-Triples."""


class Sieve:
    """Leaves out triples judged wrong and, if `cautious`, doubtful extracted ones; counts both."""

    def __init__(self, rejected: pl.DataFrame, cautious: bool) -> None:
        self._rejected, self._cautious = rejected, cautious
        self.kept = self.wrong = self.doubtful = 0

    def __call__(self, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        trusted = (pl.col("method") == "imported") | (pl.col("confidence") >= DEFAULT_THRESHOLD)
        for batch in batches:
            right = batch.join(self._rejected, on=KEY, how="anti", maintain_order="left")
            kept = right.filter(trusted) if self._cautious else right
            self.wrong += batch.height - right.height
            self.doubtful += right.height - kept.height
            self.kept += kept.height
            yield kept


class Spool:
    """Edges on disk, so that a profile can go over one state of the graph more than once."""

    def __init__(self, batches: Iterable[pl.DataFrame], folder: Path) -> None:
        self._files: list[Path] = []
        self.sources: Counter[str] = Counter()
        relations: set[str] = set()
        for batch in batches:
            for part in batch.iter_slices(BATCH):
                self._files.append(folder / f"{len(self._files)}.arrow")
                part.write_ipc(self._files[-1], compression="lz4")
            self.sources.update(dict(batch["source"].value_counts().iter_rows()))
            relations.update(batch["relation"].unique())
        self.relations = sorted(relations)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (pl.read_ipc(file.read_bytes()) for file in self._files)

    def columns(self, *names: str) -> Iterator[pl.DataFrame]:
        return (pl.read_ipc(file.read_bytes(), columns=list(names)) for file in self._files)

    def terms(self, source: str | None = None) -> pl.DataFrame:
        """`lang` and `lemma` in order, and `name`: whether most of its edges call it one."""
        tallies = [pl.DataFrame(schema={"lang": pl.String, "lemma": pl.String, "votes": pl.Int32})]
        for batch in self.columns(*KEY, "subject_pos", "object_pos", "source"):
            batch = batch.filter(source=source) if source else batch
            for side in ("subject", "object"):
                vote = (pl.col(f"{side}_pos") == "PROPN").cast(pl.Int32) * 2 - 1
                tallies.append(batch.select(lang=f"{side}_lang", lemma=side, votes=vote))
            # Merging only when the rest outgrows the first keeps time and memory linear.
            if sum(tally.height for tally in tallies[1:]) > max(tallies[0].height, 10 * BATCH):
                tallies = [_merged(tallies)]
        terms = _merged(tallies).select("lang", "lemma", name=pl.col("votes") > 0)
        return terms.sort("lang", "lemma")


def _merged(tallies: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tallies).group_by("lang", "lemma").agg(pl.col("votes").sum())
