"""A build's long work: from documents to a stored corpus, and from that to scored edges."""

import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from ontokb.core.relations import Inventory
from ontokb.extract.triples import collect
from ontokb.kb.job import Job
from ontokb.kb.mining import Batch
from ontokb.score.counting import Counter, Counts
from ontokb.score.model import Model
from ontokb.score.scoring import Scorer
from ontokb.text import corpus as stored
from ontokb.text.corpus import Corpus, digest
from ontokb.text.lexicon import Lexicon
from ontokb.text.models import fingerprint
from ontokb.text.shelf import Shelf, annotation_key

_WORTH_PROCESSES = 60
"""In shards, for counting, which is far quicker than annotation."""


class Construction:
    def __init__(self, job: Job, kb_folder: Path, shelf: Shelf) -> None:
        self._job, self._folder, self._shelf = job, kb_folder, shelf
        # Too many to hold in memory, and of no use once the edges are known.
        self._phrases = kb_folder / stored.FOLDER / "phrases"
        self.reused = 0
        """How many documents were annotated before."""

    def corpus(self, batches: Iterable[Batch]) -> Corpus:
        """Annotate and match. Each shard is stored when done, for a killed build to resume from."""
        job = self._job
        shutil.rmtree(self._phrases, ignore_errors=True)
        self._phrases.mkdir(parents=True)
        shards, mentions, documents, tokens = [], [], 0, 0
        with job.progress.step("Annotating and matching", unit="tokens") as advance:
            for mined in job.run(job.miner.mine, map(self._with_stored, batches)):
                shards.append(digest(mined.shard))
                mentions.append(digest(mined.mentions))
                self._shelf.put(stored.shard_file(self._folder, shards[-1]), mined.shard)
                self._shelf.put(stored.mention_file(self._folder, mentions[-1]), mined.mentions)
                (self._phrases / f"{len(shards):08}.parquet").write_bytes(mined.phrases)
                documents += mined.documents
                tokens += mined.tokens
                self.reused += mined.reused
                advance(mined.tokens)
        models = {lang: job.grammars[lang].model for lang in sorted(job.models)}
        return Corpus(self._folder, models, documents, tokens, shards, mentions)

    def edges(self, corpus: Corpus, inventory: Inventory, model: Model) -> pl.DataFrame:
        job = self._job
        with job.progress.step("Collecting triples"):
            phrases = pl.scan_parquet(sorted(self._phrases.iterdir()), glob=False)
            edges = collect(corpus.mentions(), [phrases], inventory)
            shutil.rmtree(self._phrases)

        def counted(counter: Counter) -> Iterator[Counts | None]:
            contents = map(Path.read_bytes, corpus.shard_files)
            return job.workers.map(partial(_count, counter), contents, _WORTH_PROCESSES)

        with job.progress.step("Scoring"):
            lexicons = {lang: Lexicon(folder) for lang, folder in job.models.items()}
            return Scorer(corpus, job.grammars, lexicons, inventory, counted).score(edges, model)

    def _with_stored(self, batch: Batch) -> Batch:
        job = self._job
        settings = f"{batch.lang} {fingerprint(job.models[batch.lang])} {job.first_sentence}"
        keys = [annotation_key(document, settings) for document in batch.documents]
        return Batch(batch.lang, batch.documents, keys, *self._shelf.find(keys))


def _count(counter: Counter, shard: bytes) -> Counts | None:
    return counter(stored.unpack(shard))
