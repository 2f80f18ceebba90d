"""Reviewers' judgements. Kept by triple and apart from the graph, they outlive a rebuild."""

from pathlib import Path

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.scales import JUDGEMENTS_FILE
from ontokb.files.atomic import replacing

JUDGEMENTS = pl.Schema(
    dict.fromkeys((*KEY, "source", "reviewer"), pl.String())
    | {"label": pl.Int64(), "scale": pl.Int64(), "note": pl.String()}
)
"""`label` runs from 0 (wrong) to `scale` (right), which is 3 or 2: Costa's two scales."""

GRADE = pl.col("label") / pl.col("scale")
RIGHT = pl.col("label") == pl.col("scale")
ACCEPTABLE = RIGHT | ((pl.col("label") == 1) & (pl.col("scale") == 3))
"""Costa's relaxed reading: true, if too general or too specific."""


class Judgements:
    """A knowledge base's judgements: the latest of each reviewer on each triple."""

    def __init__(self, kb_folder: Path) -> None:
        self.path = kb_folder / JUDGEMENTS_FILE

    def all(self) -> pl.DataFrame:
        if not self.path.exists():
            return JUDGEMENTS.to_frame()
        try:
            return pl.read_parquet(self.path.read_bytes())
        except pl.exceptions.PolarsError:
            raise OntokbError("is damaged. Restore it from a backup.", self.path) from None

    def add(self, judged: pl.DataFrame) -> None:
        """Record rows of `JUDGEMENTS`. The caller holds the writer's lock."""
        both = pl.concat([self.all(), judged.select(JUDGEMENTS.names()).cast(JUDGEMENTS)])
        latest = both.unique([*KEY, "reviewer"], keep="last").sort(*KEY, "reviewer")
        with replacing(self.path) as partial:
            latest.write_parquet(partial)

    def rejected(self) -> pl.DataFrame:
        """The `KEY` of each triple that at least half of its reviewers found wrong or badly cut."""
        votes = self.all().group_by(KEY, maintain_order=True).agg(share=ACCEPTABLE.mean())
        return votes.filter(pl.col("share") <= 0.5).select(KEY)

    def marked(self, edges: pl.DataFrame) -> pl.DataFrame:
        """The edges, with whether each is `rejected`."""
        wrong = self.rejected().with_columns(rejected=True)
        if wrong.is_empty():
            return edges.with_columns(rejected=False)
        both = edges.join(wrong, KEY, "left", maintain_order="left")
        return both.with_columns(pl.col("rejected").fill_null(False))
