"""A run of `build` or `extract`: its documents, grammars and workers, checked before it starts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import polars as pl

from ontokb.core.progress import Progress
from ontokb.extract.grammar import languages, load_grammar
from ontokb.extract.mentions import MENTIONS, PRINTED
from ontokb.kb.mining import Batch, Miner, batches
from ontokb.kb.workers import Workers
from ontokb.readers.options import AUTO, ReadOptions, ReadReport
from ontokb.readers.reader import Reader
from ontokb.text.models import locate

if TYPE_CHECKING:
    from ontokb.kb.building import Inputs, Options

_Result = TypeVar("_Result")
_WORTH_PROCESSES = 3
"""In shards."""


class Job:
    def __init__(
        self, inputs: Inputs, lang: str, options: Options, progress: Progress, *, unique: bool
    ) -> None:
        folder = Path(given) if (given := options.get("grammars")) else None
        known = tuple(languages(folder))
        self.grammars = {
            code: load_grammar(code, folder) for code in (known if lang == AUTO else [lang])
        }
        self.first_sentence = options.get("first_sentence", False)
        lead, columns = options.get("lead", False), tuple(options.get("columns", ()))
        reading = ReadOptions(lang, known, lead, self.first_sentence, unique, columns)
        self.reader = Reader(inputs, reading)
        self.workers = Workers(progress, options.get("jobs"), options.get("scheduler"))
        self.miner = Miner(self.grammars, self.first_sentence)
        self.progress = progress
        self.models: dict[str, Path] = {}
        """Those of the languages met so far."""

    def batches(self) -> Iterator[Batch]:
        for batch in batches(self.reader):
            if batch.lang not in self.models:
                # Fetched here and not by a worker, so that the user sees it happen.
                self.models[batch.lang] = locate(self.grammars[batch.lang].model, self.progress)
            yield batch

    def run(
        self, function: Callable[[Batch], _Result], batches: Iterable[Batch]
    ) -> Iterator[_Result]:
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
