"""The annotated text behind a source, as it is stored in a knowledge base's folder.

corpora/ID.json              a corpus: its shards, their mentions, and its models
corpora/shards/ID.parquet    named by content, and shared between corpora
corpora/mentions/ID.parquet  likewise
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.files.atomic import replacing
from ontokb.text.shard import Shard

FOLDER = "corpora"


@dataclass(frozen=True)
class Corpus:
    kb_folder: Path
    models: dict[str, str]
    """Each language's spaCy model."""
    documents: int
    tokens: int
    shard_ids: list[str]
    mention_ids: list[str]

    @classmethod
    def open(cls, kb_folder: Path, corpus_id: str) -> Self:
        manifest = kb_folder / FOLDER / f"{corpus_id}.json"
        if not (corpus_id.isalnum() and manifest.is_file()):
            raise OntokbError(
                "the source's annotated text is not in this folder. "
                "Name the folder that it was built in with --kb, or build it again",
                kb_folder,
            )
        return cls(kb_folder, **json.loads(manifest.read_bytes()))

    def save(self) -> str:
        """Store the list of its files, and return its id."""
        fields = {name: value for name, value in asdict(self).items() if name != "kb_folder"}
        content = json.dumps(fields, indent=1).encode()
        corpus_id = digest(content)
        write(self.kb_folder / FOLDER / f"{corpus_id}.json", content)
        return corpus_id

    @property
    def shard_files(self) -> list[Path]:
        return [shard_file(self.kb_folder, name) for name in self.shard_ids]

    @property
    def mention_files(self) -> list[Path]:
        return [mention_file(self.kb_folder, name) for name in self.mention_ids]

    def shards(self) -> Iterator[Shard]:
        return map(unpack, self.shard_files)

    def mentions(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.mention_files, glob=False)


def shard_file(kb_folder: Path, name: str) -> Path:
    return kb_folder / FOLDER / "shards" / f"{name}.parquet"


def mention_file(kb_folder: Path, name: str) -> Path:
    return kb_folder / FOLDER / "mentions" / f"{name}.parquet"


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(content)


def pack(shard: Shard, keys: list[str]) -> bytes:
    """A Parquet file of one row, with a list for each field. `keys` identify the annotations."""
    lists = {
        "keys": pl.Series(keys, dtype=pl.String),
        "documents": shard.documents.to_struct(),
        "words": shard.words.to_struct(),
        "word": pl.Series(shard.word),
        # Differences are small, and compress well.
        "step": pl.Series(np.diff(shard.start, prepend=np.int32(0))),
        "length": pl.Series(shard.end - shard.start),
        "bounds": pl.Series(shard.bounds),
        "doc": pl.Series(shard.doc),
    }
    row = pl.DataFrame({"lang": [shard.lang]} | {n: s.implode() for n, s in lists.items()})
    row.write_parquet(content := BytesIO(), compression_level=1, statistics=False)
    return content.getvalue()


def unpack(file: Path | bytes) -> Shard:
    row = pl.read_parquet(file, glob=False)
    documents, words = (row[name][0].struct.unnest() for name in ("documents", "words"))
    word, step, length, bounds, doc = (
        row[name][0].to_numpy() for name in ("word", "step", "length", "bounds", "doc")
    )
    start = step.cumsum(dtype=np.int32)
    return Shard(row["lang"][0], documents, words, word, start, start + length, bounds, doc)
