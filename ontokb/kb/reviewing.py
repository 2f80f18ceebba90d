"""Judgements, and what they say of a source."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.scales import check_scale
from ontokb.kb.base import Base, StrPath
lazy from ontokb.evaluate.gold import Evaluation, evaluate
lazy from ontokb.evaluate.judgements import JUDGEMENTS, Judgements
lazy from ontokb.evaluate.plot import precision_plot
lazy from ontokb.evaluate.report import Report, report
lazy from ontokb.evaluate.sheets import draw, identified, read_sheet, write_sheet
lazy from ontokb.files.output import writing
lazy from ontokb.triplesets.reading import read_triples


class Sampling(NamedTuple):
    """Which triples to review."""

    size: int = 50
    """Of each relation. Inferred hypernyms count as a relation of their own."""
    relations: Sequence[str] = ()
    seed: int = 0
    reviewer: str | None = None
    """Leave out what this reviewer has judged."""


class Judgement(NamedTuple):
    """A reviewer's label for a triple."""

    triple: Sequence[str]
    """Its subject's language, subject, relation, object's language and object."""
    label: int
    reviewer: str
    scale: int = 3
    note: str | None = None


USUAL_SAMPLING = Sampling()


class Reviewing(Base):
    def sample(self, name: str, sampling: Sampling = USUAL_SAMPLING) -> pl.DataFrame:
        """A random sample of a source's edges, stratified by relation, with their `source`."""
        edges = self._edges_of(name)
        if sampling.relations:
            wanted = [self.inventory.resolve(relation)[0] for relation in sampling.relations]
            if missing := set(wanted) - set(held := edges["relation"].unique().sort()):
                raise OntokbError(f"'{name}' has no {min(missing)} triples, but {', '.join(held)}")
            edges = edges.filter(pl.col("relation").is_in(wanted))
        done = Judgements(self.folder).all().filter(reviewer=(sampling.reviewer or "").strip())
        drawn = draw(edges, sampling.size, sampling.seed, done)
        return drawn.with_columns(source=pl.lit(self.source(name).name))

    def write_sample(
        self, name: str, path: StrPath, sampling: Sampling = USUAL_SAMPLING, scale: int = 3
    ) -> int:
        """Write a sample as a new xlsx, CSV or TSV sheet to fill in, and count its triples."""
        check_scale(scale)
        return write_sheet(self.sample(name, sampling), Path(path), scale, self.inventory)

    def judge(self, name: str, judgement: Judgement) -> None:
        """Record one judgement of a source's triple. It replaces that reviewer's earlier one."""
        triple, label, reviewer, scale, note = judgement
        check_scale(scale)
        if label not in range(scale + 1):
            raise OntokbError(f"expected a label from 0 to {scale}, not {label!r}")
        if len(triple) != len(KEY):
            raise OntokbError(f"a triple is given as {', '.join(KEY)}")
        row = (*triple, self.source(name).name, reviewer, label, scale, note)
        self._record(pl.DataFrame([row], JUDGEMENTS, orient="row"))

    def import_review(
        self,
        path: StrPath,
        reviewer: str | None = None,
        *,
        scale: int | None = None,
        source: str | None = None,
    ) -> int:
        """Record a filled sheet's judgements, all or none, and count them.

        `reviewer` and `source` stand in for the sheet's columns of those names.
        """
        if scale is not None:
            check_scale(scale)
        rows = read_sheet(Path(path), scale).with_columns(
            pl.col("reviewer").fill_null(pl.lit(reviewer, pl.String)),
            source=pl.coalesce(pl.lit(source, pl.String), "source"),
        )
        if rows["reviewer"].has_nulls():
            raise OntokbError("say who judged it, with --reviewer or a column 'reviewer'", path)
        judged = identified(rows, self._edges_of, self.inventory, Path(path))
        if not self.store.catalogue().loads:
            raise OntokbError("holds no source to judge. Name the right one with --kb", self.folder)
        self._record(judged)
        return judged.n_unique([*KEY, "reviewer"])

    def review_report(self, name: str, plot: StrPath | None = None) -> Report:
        """What the judgements say of a source. `plot` names an SVG file to write as well."""
        if plot and Path(plot).suffix.lower() != ".svg":
            raise OntokbError("the plot is an SVG picture: end its name in .svg", plot)
        edges = self._edges_of(name)
        found = report(edges, self._judgements_of(name, edges))
        if plot:
            with writing(Path(plot)) as picture:
                picture.write(precision_plot(found.curve).encode())
        return found

    def evaluate(self, name: str, gold: StrPath, min_confidence: float = 0) -> Evaluation:
        """Precision, recall and F1 against gold triples: a source's name, or a file."""
        edges = self._edges_of(name)
        if any(load.source.name == gold for load in self.store.catalogue().loads):
            expected = self._edges_of(str(gold))
        else:
            lang = self.source(name).lang
            read = read_triples([Path(gold)], None, self.inventory, assumed_lang=lang)
            expected = read.triples.edges
        if expected.is_empty():
            raise OntokbError("holds no gold triples", gold)
        kept = edges.filter(edges["confidence"] >= min_confidence)
        return evaluate(kept, expected, self.inventory.symmetric)

    def _edges_of(self, name: str) -> pl.DataFrame:
        return self.store.triples(self.source(name).name).edges.sort(KEY)

    def _judgements_of(self, name: str, edges: pl.DataFrame) -> pl.DataFrame:
        """A judgement is of a triple, whichever source it was drawn from."""
        judged = Judgements(self.folder).all().join(edges, KEY, how="semi", maintain_order="left")
        if judged.is_empty():
            raise OntokbError(f"no triple of '{name}' is judged. Start with `ontokb review sample`")
        return judged

    def _record(self, judged: pl.DataFrame) -> None:
        judged = judged.with_columns(judged["reviewer"].str.strip_chars().str.normalize("NFC"))
        if (judged["reviewer"] == "").any():
            raise OntokbError("a judgement needs its reviewer's name")
        with self._writing():
            Judgements(self.folder).add(judged)
