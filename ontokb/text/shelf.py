"""The shards in a knowledge base's folder: which can be used again, and which can go."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.core.documents import Document
from ontokb.files.atomic import PARTIAL
from ontokb.text.corpus import FOLDER, Corpus, digest, unpack, write
from ontokb.text.shard import Shard
from ontokb.text.splicing import spliced

_RESUMABLE = 7 * 24 * 3600
"""How many seconds the shards of an unfinished build are kept for."""
_MOST_FILES = 100
"""Reading more shards than this to make one, as after a shuffle, is slower than annotating."""


def annotation_key(document: Document, settings: str) -> str:
    """The same for documents whose annotation is, whatever their ids and titles."""
    content = f"{_code()} {settings} {document.tagged} {document.text}"
    return digest(content.encode(errors="surrogatepass"))


@cache
def _code() -> str:
    """A release that annotates otherwise does not take over the work of the last."""
    return digest(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


class Shelf:
    """Only one process at a time may use a folder's."""

    def __init__(self, kb_folder: Path) -> None:
        self._kb_folder, self._folder = kb_folder, kb_folder / FOLDER
        self._files = sorted(self._folder.glob("shards/[!.]*.parquet"))
        self._last: tuple[int, Shard] | None = None

    def find(self, keys: Sequence[str]) -> tuple[list[Shard], list[int]]:
        """Shards of the documents that are annotated already, and their places among the keys."""
        known, files, rows = self._index
        if not len(known):
            return [], []
        wanted = np.array(keys, "S")
        found = known.searchsorted(wanted) % len(known)
        places = np.flatnonzero(known[found] == wanted)
        shards, order = [], []
        for file, _ in sorted(Counter(files[found[places]].tolist()).most_common(_MOST_FILES)):
            its = places[files[found[places]] == file]
            with suppress(pl.exceptions.PolarsError):  # What is damaged is annotated again.
                shards.append(spliced([self._shard(file)], rows[found[its]]))
                order += its.tolist()
        return shards, order

    def put(self, path: Path, content: bytes) -> None:
        """Store a file that is named after its content."""
        if path.is_file() and path.read_bytes() == content:
            path.touch()
        else:
            write(path, content)

    def keep(self, store: str, corpus_ids: Iterable[str]) -> None:
        """Record which corpora a store's sources were built from. A folder may serve several."""
        record = self._folder / "stores" / f"{digest(store.encode())}.json"
        write(record, json.dumps(sorted(corpus_ids)).encode())

    def sweep(self) -> None:
        """Delete the corpora that no store keeps, and the files that nothing else needs."""
        records = self._folder.glob("stores/[!.]*.json")
        kept = {*json.loads(record.read_bytes()) for record in records}
        manifests = list(self._folder.glob("[!.]*.json"))
        needed: set[Path] = set()
        released: set[Path] = set()
        for manifest in manifests:
            corpus = Corpus.open(self._kb_folder, manifest.stem)
            files = [manifest, *corpus.shard_files, *corpus.mention_files]
            (needed if manifest.stem in kept else released).update(files)
        for file in [*self._folder.glob("*/*.parquet"), *manifests]:
            abandoned = (
                file.name.startswith(PARTIAL) or file.stat().st_mtime < time.time() - _RESUMABLE
            )
            if file not in needed and (abandoned or file in released):
                file.unlink()

    @cached_property
    def _index(self) -> tuple[NDArray[np.bytes_], NDArray[np.int32], NDArray[np.int32]]:
        """Every stored document's key, in order, with its file and its row."""
        lists = [np.array([], "S")] * (len(self._files) + 1)
        for number, file in enumerate(self._files):
            with suppress(pl.exceptions.PolarsError):
                keys = pl.read_parquet(file, columns=["keys"], glob=False)["keys"][0]
                lists[number] = np.array(keys.to_list(), "S")
        known, first = np.unique(np.concatenate(lists), return_index=True)
        files = np.repeat(np.arange(len(lists), dtype=np.int32), list(map(len, lists)))
        rows = np.concatenate([np.arange(len(keys), dtype=np.int32) for keys in lists])
        return known, files[first], rows[first]

    def _shard(self, file: int) -> Shard:
        if not self._last or self._last[0] != file:
            self._last = file, unpack(self._files[file])
        return self._last[1]
