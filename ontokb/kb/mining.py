"""What is done to each shard, wherever it runs: annotating its documents, and matching them."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

import numpy as np
import polars as pl

from ontokb.core.documents import Document
from ontokb.core.garbage import uncollected
from ontokb.extract.extractor import Extractor
from ontokb.extract.grammar import Grammar
from ontokb.extract.mentions import PRINTED
from ontokb.text.corpus import pack
from ontokb.text.shard import Shard
from ontokb.text.splicing import document_table, first_sentences, spliced
lazy from ontokb.text.annotator import Annotator

SHARD_SIZE = 2_000_000
"""In characters, a few seconds' work. A longer document is never cut."""


class Batch(NamedTuple):
    """The documents of one shard."""

    lang: str
    documents: list[Document]
    keys: Sequence[str] = ()
    stored: Sequence[Shard] = ()
    """The annotations that some of them already have."""
    stored_rows: Sequence[int] = ()


class Mined(NamedTuple):
    """What a shard gave, as the content of Parquet files."""

    shard: bytes
    mentions: bytes
    phrases: bytes
    documents: int
    tokens: int
    reused: int
    """How many of the documents were annotated before."""


def batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """Cut by size and language alone, so that shards do not depend on who works on them."""
    filling: dict[str, tuple[list[Document], int]] = {}
    for document in documents:
        lang = str(document.lang)
        batch, size = filling.pop(lang, ([], 0))
        batch.append(document)
        if (size := size + len(document.text)) < SHARD_SIZE:
            filling[lang] = batch, size
        else:
            yield Batch(lang, batch)
    for lang, (batch, _) in sorted(filling.items()):
        yield Batch(lang, batch)


class Miner:
    """Loads each language's model when first needed, in the process that needs it."""

    def __init__(self, grammars: Mapping[str, Grammar], first_sentence: bool) -> None:
        self._grammars, self._first_sentence = grammars, first_sentence
        self._tools: dict[str, tuple[Annotator, Extractor]] = {}
        self._lock = threading.Lock()  # A Dask worker may have several threads.

    def __reduce__(self) -> tuple[object, ...]:
        return Miner, (self._grammars, self._first_sentence)

    def extract(self, batch: Batch) -> tuple[pl.DataFrame, int]:
        """The mentions as they are printed, and the number of tokens."""
        with self._lock, uncollected():
            annotator, extractor = self._tools_for(batch.lang)
            shard = self._shard(batch, annotator)
            return extractor.mentions(shard).select(PRINTED), len(shard.word)

    def mine(self, batch: Batch) -> Mined:
        with self._lock, uncollected():
            annotator, extractor = self._tools_for(batch.lang)
            shard = self._shard(batch, annotator)
            mentions, phrases = extractor.mentions(shard), extractor.phrases(shard)
        files = pack(shard, list(batch.keys)), _parquet(mentions), _parquet(phrases)
        return Mined(*files, len(batch.documents), len(shard.word), len(batch.stored_rows))

    def _tools_for(self, lang: str) -> tuple[Annotator, Extractor]:
        if lang not in self._tools:
            annotator = Annotator(lang, self._grammars[lang].model)
            self._tools[lang] = annotator, Extractor(self._grammars[lang], annotator.lexicon)
        return self._tools[lang]

    def _shard(self, batch: Batch, annotator: Annotator) -> Shard:
        new = sorted(set(range(len(batch.documents))).difference(batch.stored_rows))
        shard = annotator.annotate([batch.documents[row] for row in new])
        if not (batch.stored or self._first_sentence):
            return shard
        parts = [first_sentences(shard) if self._first_sentence else shard, *batch.stored]
        shard = spliced(parts, np.argsort([*new, *batch.stored_rows]))
        return replace(shard, documents=document_table(batch.documents))


def _parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(content := BytesIO(), compression_level=1)
    return content.getvalue()
