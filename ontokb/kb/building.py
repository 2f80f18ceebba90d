"""Text to a scored source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.core.sources import DEFAULT_THRESHOLD, Source, source_name
from ontokb.kb.base import StrPath
from ontokb.kb.ingesting import Ingesting

if TYPE_CHECKING:
    import polars as pl

    from ontokb.kb.job import Extraction
    from ontokb.readers.options import ReadReport
    from ontokb.text.shelf import Shelf

Inputs = StrPath | Document | Iterable[StrPath | Document]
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
        from ontokb.core.triples import TripleSet
        from ontokb.kb.construction import Construction
        from ontokb.kb.job import Job
        from ontokb.readers.options import AUTO
        from ontokb.score.model import Model
        from ontokb.triplesets.reading import default_name

        first, inputs = _peek(inputs)
        job = Job(inputs, lang, options, self.progress, unique=True)
        if name is None:
            name = "documents" if isinstance(first, Document) else default_name([Path(first)])
        replaced = self._existing(name := source_name(name))
        reading = (
            self._read_reference(reference, None if lang == AUTO else lang) if reference else None
        )
        if reading and source_name(reading.name) == name:
            raise OntokbError(f"the reference is named {name} too: give the build another --name")
        model = Model.of(self.folder, name)
        batches = job.batches()
        if not (head := next(batches, None)):
            raise _nothing_read(job.reader.report)
        with self._writing():
            pass  # A store that cannot be written to fails now, and not after the long work.
        with self._shelf(self.progress) as shelf:
            construction = Construction(job, self.folder, shelf)
            corpus = construction.corpus(chain([head], batches))
            edges = construction.edges(corpus, self.inventory, model)
            langs = "mul" if len(corpus.models) > 1 else next(iter(corpus.models))
            source = Source(name, langs, "built", corpus=corpus.save())
            source = source._replace(documents=corpus.documents, tokens=corpus.tokens)
            with self._writing():
                self._keep_corpora(shelf, source)
                stored = self._store_reading(reading) if reading else None
                source = self.store.replace(source, TripleSet(edges), self.progress)
            self._keep_corpora(shelf)
            shelf.sweep()
        return Built(
            source, _found(edges), job.reader.report, construction.reused, replaced, stored
        )

    def extract(self, inputs: Inputs, lang: str, **options: Unpack[Options]) -> Extraction:
        """The text's mentions. Nothing is stored."""
        from ontokb.kb.job import Extraction, Job

        return Extraction(Job(_peek(inputs)[1], lang, options, self.progress, unique=False))

    def drop(self, name: str) -> Source:
        """Remove a source and the annotated text that it alone used, and return what it was."""
        source = super().drop(name)
        # A build that is running will sweep when it ends.
        with suppress(TimeoutError), self._shelf(None) as shelf:
            self._keep_corpora(shelf)
            shelf.sweep()
        return source

    @contextmanager
    def _shelf(self, waiting: Progress | None) -> Iterator[Shelf]:
        """With a lock of its own, so that a long build does not hold up other writers."""
        from ontokb.graph.locks import locked
        from ontokb.text.shelf import Shelf

        with locked(self.folder / "corpora.lock", waiting):
            yield Shelf(self.folder)

    def _keep_corpora(self, shelf: Shelf, *coming: Source) -> None:
        corpora = {source.corpus for source in (*self.sources(), *coming) if source.corpus}
        shelf.keep(self._neo4j or "", corpora)


def _peek(inputs: Inputs) -> tuple[StrPath | Document, Iterable[StrPath | Document]]:
    """The first input, and all of them."""
    if isinstance(inputs, str | PathLike | Document):
        return inputs, [inputs]
    rest = iter(inputs)
    if (first := next(rest, None)) is None:
        raise OntokbError("expected a file, a folder or a document, and got none")
    return first, inputs if isinstance(inputs, Sequence) else chain([first], rest)


def _nothing_read(report: ReadReport) -> OntokbError:
    if len(report.failed) == 1:
        return report.failed[0]
    causes = [*map(str, report.failed), *report.notes()]
    return OntokbError("\n  ".join(["found no text to read, so nothing was built", *causes]))


def _found(edges: pl.DataFrame) -> list[Found]:
    import polars as pl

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
