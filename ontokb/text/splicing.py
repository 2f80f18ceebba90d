"""Shards made from parts of others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ontokb.core.documents import Document
from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.shard import DOCUMENTS, WORDS, Shard


def spliced(shards: Sequence[Shard], rows: Integers) -> Shard:
    """These rows of the shards' documents, which are numbered end to end.

    Words are listed in order of appearance, so the result is the same whatever shards it came from.
    """
    first_word = offsets([len(shard.words) for shard in shards])
    word = np.concatenate([s.word + n for s, n in zip(shards, first_word, strict=False)])
    sizes = np.concatenate([np.diff(shard.bounds) for shard in shards])
    counts = np.concatenate([np.bincount(s.doc, minlength=len(s.documents)) for s in shards])
    sentences = runs(offsets(counts)[rows], counts[rows])
    tokens = runs(offsets(sizes)[sentences], sizes[sentences])

    used = pl.Series(word[tokens]).unique(maintain_order=True)
    words = pl.concat(shard.words for shard in shards)[used]
    distinct = words.unique(maintain_order=True)
    renumbered = np.zeros(first_word[-1], np.int32)
    renumbered[used.to_numpy()] = words.join(
        distinct.with_row_index(), on=WORDS.names(), maintain_order="left"
    )["index"].to_numpy()
    return Shard(
        shards[0].lang,
        pl.concat(shard.documents for shard in shards)[rows],
        distinct,
        renumbered[word[tokens]],
        np.concatenate([shard.start for shard in shards])[tokens],
        np.concatenate([shard.end for shard in shards])[tokens],
        offsets(sizes[sentences]).astype(np.int32),
        np.repeat(np.arange(len(rows), dtype=np.int32), counts[rows]),
    )


def first_sentences(shard: Shard) -> Shard:
    """The shard with no other sentences than each document's first."""
    first = np.flatnonzero(np.diff(shard.doc, prepend=-1))
    sizes = np.diff(shard.bounds)[first]
    tokens = runs(shard.bounds[first], sizes)
    word, start, end = shard.word[tokens], shard.start[tokens], shard.end[tokens]
    bounds = offsets(sizes).astype(np.int32)
    return replace(shard, word=word, start=start, end=end, bounds=bounds, doc=shard.doc[first])


def document_table(documents: Sequence[Document]) -> pl.DataFrame:
    return pl.DataFrame([(d.id, d.title, d.text) for d in documents], DOCUMENTS, orient="row")
