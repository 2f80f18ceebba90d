"""Text to a scored source."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from typing import NamedTuple, TypedDict, Unpack

lazy import polars as pl

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.sources import DEFAULT_THRESHOLD, Source, source_name
from ontokb.kb.base import StrPath
from ontokb.kb.ingesting import Ingesting
from ontokb.readers.options import ReadReport
lazy from ontokb.core.triples import TripleSet
lazy from ontokb.graph.locks import if_free, locked
lazy from ontokb.kb.construction import Construction
lazy from ontokb.kb.job import Extraction, Job
lazy from ontokb.score.model import Model
lazy from ontokb.text.shelf import Shelf
lazy from ontokb.triplesets.reading import Reading

_SHELF_LOCK = "corpora.lock"
"""Apart from the writer's lock, so that a long build does not hold up other writers."""
type Inputs = StrPath | Document | Iterable[StrPath | Document]
"""Files, folders and archives, or documents in memory."""


class Options(TypedDict, total=False):
    """What `build` and `extract` both take."""

    grammars: StrPath | None
    """A folder of grammars that add to or replace those shipped."""
    lead: bool
    """Read only each article's lead."""
    first_sentence: bool
    """Read only each document's first sentence."""
    columns: Sequence[str]
    """The columns or JSON fields that hold the text."""
    jobs: int | None
    """How many processes; by default, one for each core."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers take the place of those processes."""


class Found(NamedTuple):
    """What a build found of one relation."""

    relation: str
    triples: int
    confident: int
    """How many reach the default threshold."""
    subject: str
    """With `object`, the most confident triple."""
    object: str


class Built(NamedTuple):
    """What a build did. `reading.failed` names the files that it had to go on without."""

    source: Source
    relations: list[Found]
    reading: ReadReport
    reused: int
    """How many documents were annotated before."""
    replaced: Source | None
    reference: Source | None


class Building(Ingesting):
    def build(
        self,
        inputs: Inputs,
        lang: str,
        *,
        name: str | None = None,
        reference: StrPath | None = None,
        **options: Unpack[Options],
    ) -> Built:
        """Extract and score the text's triples, and store them as a source, wholly or not at all.

        `lang` may be `auto`. `name` defaults to that of the first file. `reference` is a triple
        file or folder to ingest beside it.
        """
        job = Job(inputs, lang, options, self.progress, unique=True)
        replaced = self._existing(own := source_name(job.name if name is None else name))
        if name is None and replaced and replaced.kind == "imported":
            raise OntokbError(f"an ingested source is named {own}: give the build a --name")
        reading = self._reference_for(own, reference, job.lang) if reference else None
        model, batches = Model.of(self.folder, own), job.batches()
        if not (first := next(batches, None)):
            raise _nothing_read(job.reader.report)
        with self._writing():
            pass  # A store that cannot be written to fails now, and not after the long work.
        with locked(self.folder / _SHELF_LOCK, self.progress):
            construction = Construction(job, self.folder, shelf := Shelf(self.folder))
            corpus = construction.corpus(chain([first], batches))
            edges = construction.edges(corpus, self.inventory, model)
            langs = "mul" if len(corpus.models) > 1 else next(iter(corpus.models))
            source = Source(own, langs, "built", corpus=corpus.save())
            source = source._replace(documents=corpus.documents, tokens=corpus.tokens)
            self._keep_corpora(shelf, source)
            source, beside = self._store(source, edges, reading)
            self._keep_corpora(shelf)
            shelf.sweep()
        report = job.reader.report
        return Built(source, _found(edges), report, construction.reused, replaced, beside)

    def extract(self, inputs: Inputs, lang: str, **options: Unpack[Options]) -> Extraction:
        """The text's mentions. Nothing is stored."""
        return Extraction(Job(inputs, lang, options, self.progress, unique=False))

    def drop(self, name: str) -> Source:
        """Remove a source and the annotated text that it alone used, and return what it was."""
        source = super().drop(name)
        # A build that is running will sweep when it ends.
        with suppress(TimeoutError), if_free(self.folder / _SHELF_LOCK):
            self._keep_corpora(shelf := Shelf(self.folder))
            shelf.sweep()
        return source

    def _reference_for(self, name: str, path: StrPath, lang: str | None) -> Reading:
        reading = self._read_reference(path, lang)
        namesake = self._existing(its_name := source_name(reading.name))
        if its_name == name:
            raise OntokbError(f"the reference is named {name} too: give the build another --name")
        if namesake and namesake.kind == "built":
            cause = (
                f"the reference would replace the built source {its_name}: ingest it with a --name"
            )
            raise OntokbError(cause, path)
        return reading

    def _store(
        self, source: Source, edges: pl.DataFrame, reading: Reading | None
    ) -> tuple[Source, Source | None]:
        """The source and its reference. If the source is not stored, the reference is undone."""
        with self._writing(), ExitStack() as undoing:
            reference = None
            if reading:
                undo = self._restorer(source_name(reading.name))
                reference = self._store_reading(reading)
                undoing.callback(undo)
            source = self.store.replace(source, TripleSet(edges), self.progress)
            undoing.pop_all()
        return source, reference

    def _restorer(self, name: str) -> Callable[[], object]:
        """What puts this source back as it is now."""
        if old := self._existing(name):
            return partial(self.store.replace, old, self.store.triples(name), self.progress)
        return partial(self.store.drop, name)

    def _keep_corpora(self, shelf: Shelf, *coming: Source) -> None:
        corpora = {source.corpus for source in (*self.sources(), *coming) if source.corpus}
        shelf.keep(self._neo4j or "", corpora)


def _nothing_read(report: ReadReport) -> OntokbError:
    if len(report.failed) == 1:
        return report.failed[0]
    causes = [*map(str, report.failed), *report.notes()]
    return OntokbError("\n  ".join(["found no text to read, so nothing was built", *causes]))


def _found(edges: pl.DataFrame) -> list[Found]:
    relations = (
        edges.select("relation", "subject", "object", "confidence")
        .group_by("relation")
        .agg(
            pl.len(),
            (pl.col("confidence") >= DEFAULT_THRESHOLD).sum(),
            pl.col("subject", "object").get(pl.col("confidence").arg_max()),
        )
        .sort("len", "relation", descending=[True, False])
    )
    return [Found(*row) for row in relations.rows()]
