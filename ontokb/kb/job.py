"""A run of `build` or `extract`: its documents, grammars and workers, checked before it starts."""

from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain
from os import PathLike
from pathlib import Path

import polars as pl

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import Progress
from ontokb.extract.grammar import languages, load_grammar
from ontokb.extract.mentions import MENTIONS, PRINTED
from ontokb.kb.building import Inputs, Options
from ontokb.kb.mining import Batch, Miner, batches
from ontokb.kb.workers import Workers
from ontokb.readers.options import AUTO, ReadOptions, ReadReport
from ontokb.readers.reader import Reader
from ontokb.text.models import locate
from ontokb.triplesets.languages import language_code
lazy from ontokb.triplesets.reading import default_name

_WORTH_PROCESSES = 2
"""In shards."""


class Job:
    def __init__(
        self, inputs: Inputs, lang: str, options: Options, progress: Progress, *, unique: bool
    ) -> None:
        self._first, listed = _peek(inputs)
        if unknown := options.keys() - Options.__annotations__.keys():
            raise OntokbError(
                f"no option {min(unknown)}. Choose {', '.join(Options.__annotations__)}"
            )
        folder = Path(given) if (given := options.get("grammars")) else None
        known = tuple(languages(folder))
        if lang not in known:
            lang = language_code(lang) or lang.lower()
        self.lang = None if lang == AUTO else lang
        self.grammars = {
            code: load_grammar(code, folder) for code in (known if lang == AUTO else [lang])
        }
        self.first_sentence = options.get("first_sentence", False)
        lead, columns = options.get("lead", False), tuple(options.get("columns", ()))
        reading = ReadOptions(lang, known, lead, self.first_sentence, unique, columns)
        self.reader = Reader(listed, reading)
        self.workers = Workers(progress, options.get("jobs"), options.get("scheduler"))
        self.miner = Miner(self.grammars, self.first_sentence)
        self.progress = progress
        self.models: dict[str, Path] = {}
        """Those of the languages met so far."""

    @property
    def name(self) -> str:
        """That of the first file or folder."""
        return "documents" if isinstance(self._first, Document) else default_name([self._first])

    def batches(self) -> Iterator[Batch]:
        for batch in batches(self.reader):
            if batch.lang not in self.models:
                # Fetched here and not by a worker, so that the user sees it happen.
                self.models[batch.lang] = locate(self.grammars[batch.lang].model, self.progress)
            yield batch

    def run[Result](
        self, function: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        return self.workers.map(function, batches, _WORTH_PROCESSES)


class Extraction:
    """Mentions, found as they are asked for. Iterating gives a Polars frame for each shard."""

    def __init__(self, job: Job) -> None:
        self._job = job

    @property
    def report(self) -> ReadReport:
        """What could not be read and what was left out, once the mentions have been taken."""
        return self._job.reader.report

    def __iter__(self) -> Iterator[pl.DataFrame]:
        job = self._job
        with job.progress.step("Extracting", unit="tokens") as advance:
            for mentions, tokens in job.run(job.miner.extract, job.batches()):
                advance(tokens)
                yield mentions

    def table(self) -> pl.DataFrame:
        """All the mentions. A file that cannot be read is an error here."""
        table = pl.concat([MENTIONS.to_frame().select(PRINTED), *self])
        if self.report.failed:
            raise self.report.failed[0]
        return table


def _peek(inputs: Inputs) -> tuple[Path | Document, Iterable[Path | Document]]:
    """The first input, and all of them. A generator of documents is still read as it is needed."""
    if isinstance(inputs, str | PathLike | Document):
        inputs = [inputs]
    rest = (each if isinstance(each, Document) else Path(each) for each in inputs)
    if (first := next(rest, None)) is None:
        raise OntokbError("expected a file, a folder or a document, and got none")
    return first, [first, *rest] if isinstance(inputs, Sized) else chain([first], rest)
