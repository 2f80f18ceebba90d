"""Triple files to a source."""

import re
from collections.abc import Iterable
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ontokb.core.errors import OntokbError
from ontokb.core.sources import Source, source_name
from ontokb.kb.base import StrPath
from ontokb.kb.querying import Querying
lazy from ontokb.core.triples import TripleSet
lazy from ontokb.files.sheets import write_table
lazy from ontokb.graph.tables import new_load, terms_of
lazy from ontokb.triplesets.formats import REJECTS_SUFFIX
lazy from ontokb.triplesets.merging import appended
lazy from ontokb.triplesets.reading import Reading, default_name, read_triples


class Ingested(NamedTuple):
    """What `ingest` loaded, or would load."""

    source: Source
    relations: dict[str, int]
    """The triples read, by relation, the most frequent first."""
    unknown_relations: tuple[str, ...]
    """Those that the inventory lacks, which are kept under their own names."""
    repeats: int
    undefined_targets: int
    bad_rows: int
    rejects: Path | None
    """Where the bad rows were written."""
    skipped_files: tuple[Path, ...]


class Ingesting(Querying):
    def ingest(
        self,
        paths: StrPath | Iterable[StrPath],
        name: str | None = None,
        lang: str | None = None,
        *,
        append: bool = False,
        skip_bad_rows: bool = False,
        rejects: StrPath | None = None,
        dry_run: bool = False,
    ) -> Ingested:
        """Load triple files, wordnets or ontologies as a source, in place of any of that name.

        `name` defaults to the first path's, and `lang` is for terms that have no language tag.
        With `skip_bad_rows`, those rows go to the table `rejects` (`NAME.rejects.tsv`).
        """
        files = [Path(p) for p in ([paths] if isinstance(paths, str | PathLike) else paths)]
        name = source_name(default_name(files) if name is None else name)
        if rejects and Path(rejects).resolve() in {file.resolve() for file in files}:
            raise OntokbError("the bad rows cannot go to a file that is being read", rejects)
        old = self._existing(name) if append else None
        with self.progress.step("Reading triples"):
            reading = read_triples(
                files,
                lang,
                self.inventory,
                assumed_lang=old.lang if old and old.lang != "mul" else None,
                skip_bad_rows=skip_bad_rows or rejects is not None,
            )
        rejects = None if dry_run else _write_rejects(reading, name, rejects)
        triples = reading.triples
        # The old triples are read under the lock, so that two appends both count.
        with nullcontext() if dry_run else self._writing():
            if old := self._existing(name) if append else None:
                triples = appended(self.store.triples(name), triples)
            source = _described(old or Source(name, "", "imported"), triples)
            if dry_run:
                source = _counted(source, triples)
            else:
                source = self.store.replace(source, triples, self.progress)
        counts = reading.triples.edges["relation"].value_counts()
        relations = dict(counts.sort("count", "relation", descending=[True, False]).iter_rows())
        return Ingested(
            source,
            relations,
            tuple(relation for relation in relations if relation not in self.inventory.relations),
            reading.repeats,
            reading.undefined,
            reading.rejects.height,
            rejects,
            reading.skipped,
        )

    def _read_reference(self, path: StrPath, lang: str | None) -> Reading:
        """Read a build's reference, so that a fault in it shows before the long work."""
        with self.progress.step("Reading the reference"):
            return read_triples([Path(path)], None, self.inventory, assumed_lang=lang)

    def _store_reading(self, reading: Reading) -> Source:
        source = _described(Source(source_name(reading.name), "", "imported"), reading.triples)
        with self._writing():
            return self.store.replace(source, reading.triples, self.progress)

    def _existing(self, name: str) -> Source | None:
        return next((source for source in self.sources() if source.name == name), None)


def _described(source: Source, triples: TripleSet) -> Source:
    langs = {*triples.edges["subject_lang"].unique(), *triples.edges["object_lang"].unique()}
    if triples.wordnet:
        langs.update(triples.wordnet.senses["lang"].unique())
    return source._replace(lang=langs.pop() if len(langs) == 1 else "mul")


def _counted(source: Source, triples: TripleSet) -> Source:
    return new_load(source, triples, terms_of([triples])).source


def _write_rejects(reading: Reading, name: str, path: StrPath | None) -> Path | None:
    if reading.rejects.is_empty():
        return None
    path = Path(path or re.sub(r"^\.|[^\w.-]", "_", name[:50]) + REJECTS_SUFFIX)
    write_table([reading.rejects], path, reading.rejects.columns)
    return path
