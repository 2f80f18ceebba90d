"""Triple files and reference ontologies to a checked `TripleSet`. Nothing is stored here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY, PROPERTIES
from ontokb.core.relations import Inventory
from ontokb.core.triples import TripleSet, Wordnet, as_edges
from ontokb.files.streams import STDIN, open_bytes, plain_name
from ontokb.triplesets import papel
from ontokb.triplesets.checking import checked, with_defaults
from ontokb.triplesets.formats import files_in, reader_for
from ontokb.triplesets.languages import language_code
from ontokb.triplesets.merging import distinct
from ontokb.triplesets.parts import Draft, Part
from ontokb.triplesets.wordnets import assemble

REJECTS = pl.Schema(
    {"file": pl.String(), "line": pl.UInt32(), "cause": pl.String(), "row": pl.String()}
)
_LANGS = pl.col("subject_lang", "object_lang")
_NO_LANGUAGE = "its terms have no language: give one, as in --lang pt"


class Reading(NamedTuple):
    """Triples, and what there is to say of the files that held them."""

    name: str
    """That of the first file or folder."""
    triples: TripleSet
    repeats: int
    """Rows that state a triple again."""
    undefined: int
    """Links left out because no file defines their target."""
    rejects: pl.DataFrame
    """The bad rows, in the schema `REJECTS`."""
    skipped: tuple[Path, ...]
    """Files in a folder that hold no triples."""


def read_triples(
    paths: Sequence[Path],
    lang: str | None,
    inventory: Inventory,
    *,
    assumed_lang: str | None = None,
    skip_bad_rows: bool = False,
) -> Reading:
    """A term's language is its tag's, else `lang`, else PAPEL's, else `assumed_lang`."""
    if lang is not None and not language_code(lang):
        raise OntokbError(f"'{lang}' is no language code; expected one such as pt, it or en")
    name = default_name(paths)
    found = _Collector(inventory, lang and language_code(lang), assumed_lang, skip_bad_rows)
    for path, part in _parts(paths, inventory):
        found.add(part, path)
    stated = sum(rows.height for rows in found.rows)
    wordnet = found.wordnet(paths[0])
    rejects = pl.concat([pl.DataFrame(schema=REJECTS), *found.rejects])
    if not found.rows and not (wordnet and wordnet.synsets.height):
        for file, line, cause, _ in rejects.head(1).iter_rows():
            raise OntokbError(f"{cause}; no row is good", file, line)
        raise OntokbError("no triples found", paths[0])
    edges = as_edges(pl.DataFrame()).clear()
    if found.rows:
        edges = distinct(pl.concat(found.rows, how="diagonal"), inventory.symmetric)
    return Reading(
        name=name,
        triples=TripleSet(edges, wordnet),
        repeats=0 if wordnet else stated - edges.height,
        undefined=found.undefined,
        rejects=rejects,
        skipped=tuple(found.skipped),
    )


def default_name(paths: Sequence[Path]) -> str:
    """`papel-3.5` for that folder, and `animals` for `animals.csv.gz`."""
    if not paths:
        raise OntokbError("name a file or folder to read")
    if paths[0].is_dir():
        return paths[0].resolve().name
    return "stdin" if paths[0] == STDIN else plain_name(paths[0]).stem


def _parts(paths: Sequence[Path], inventory: Inventory) -> Iterator[tuple[Path, Part | None]]:
    for given in dict.fromkeys(paths):
        is_folder = given.is_dir()
        for path in files_in(given) if is_folder else [given]:
            with open_bytes(path) as stream:
                read = reader_for(stream, path, inventory, named=not is_folder)
                yield path, read(stream, path) if read else None


@dataclass
class _Collector:
    inventory: Inventory
    lang: str | None
    assumed_lang: str | None
    skip_bad_rows: bool
    rows: list[pl.DataFrame] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    rejects: list[pl.DataFrame] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    undefined: int = 0

    def add(self, part: Part | None, path: Path) -> None:
        if part is None:
            self.skipped.append(path)
            return
        self.undefined += part.undefined
        if part.rows is not None and not part.rows.is_empty():
            self._add_rows(checked(part.rows, self.inventory), path, part.implied_lang)
        if part.wordnet:
            senses = part.wordnet.senses
            if senses["lang"].has_nulls():
                lang = self._language(path, part.implied_lang)
                senses = senses.with_columns(pl.col("lang").fill_null(lang))
            self.drafts.append(part.wordnet._replace(senses=senses))

    def wordnet(self, path: Path) -> Wordnet | None:
        """The one that the drafts make, whose triples join the rows."""
        if not self.drafts:
            return None
        wordnet, rows, undefined = assemble(self.drafts, self.inventory)
        self.add(Part(rows, undefined=undefined), path)
        return wordnet

    def _add_rows(self, rows: pl.DataFrame, path: Path, implied_lang: str | None) -> None:
        if rows["fault"].is_not_null().any():
            self._reject(rows.drop_nulls("fault"), path)
            rows = rows.filter(pl.col("fault").is_null())
        if rows["subject_lang"].has_nulls() or rows["object_lang"].has_nulls():
            is_papel = 2 * rows["papel"].sum() > rows.height
            lang = self._language(path, papel.LANG if is_papel else implied_lang)
            rows = rows.with_columns(_LANGS.fill_null(lang))
        if not rows.is_empty():
            kept = (*KEY, *PROPERTIES, "pattern")
            self.rows.append(rows.select(name for name in kept if name in rows.columns))

    def _language(self, path: Path, implied: str | None = None) -> str:
        if lang := self.lang or implied or self.assumed_lang:
            return lang
        raise OntokbError(_NO_LANGUAGE, path)

    def _reject(self, bad: pl.DataFrame, path: Path) -> None:
        row = pl.concat_str("subject", "relation", "object", separator="\t", ignore_nulls=True)
        if "cells" in bad.columns:
            is_list = bad.schema["cells"] == pl.List
            row = pl.col("cells").list.join("\t") if is_list else pl.col("cells")
        rejects = with_defaults(bad, "line").select(
            file=pl.lit(str(path).encode(errors="replace").decode()),
            line=pl.col("line").cast(pl.UInt32),
            cause="fault",
            row=row,
        )
        if not self.skip_bad_rows:
            _, line, cause, text = rejects.row(0)
            cause += "" if line else f", in {text[:100]!r}"
            others = f" and {bad.height - 1:,} more" if bad.height > 1 else ""
            advice = f"Fix this row{others}, or use `ingest --skip-bad-rows`"
            raise OntokbError(f"{cause}. {advice}", path, line)
        self.rejects.append(rejects)
