"""Princeton WordNet's `data.*` files, and the Open Multilingual Wordnet's words for its synsets."""

import re
from io import BufferedReader
from pathlib import Path

import polars as pl

from ontokb.files.streams import as_text
from ontokb.files.tables import numbered_lines
from ontokb.triplesets.checking import PARTS_OF_SPEECH, faulted
from ontokb.triplesets.languages import language_code
from ontokb.triplesets.parts import Draft, Part

SYNSET_LINE = re.compile(r"^\d{8} \d\d [nvasr] [0-9a-f]{2} ", re.MULTILINE)
OMW_LINE = re.compile(r"^\d{8}-[nvasr]\t(\S+:)?(lemma|def|exe)\b", re.MULTILINE)

_POINTERS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "!": "antonym",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    ";r": "domain_region",
    ";u": "exemplifies",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "similar",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "-c": "has_domain_topic",
    "-r": "has_domain_region",
    "-u": "is_exemplified_by",
}
_POINTER = r" \S{1,2} \d{8} [nvasr] [0-9a-f]{4}"
_SYNSET = (
    rf"^\d{{8}} \d\d [nvasr] [0-9a-f]{{2}}( \S+ [0-9a-f]+)+ \d{{3}}({_POINTER})*( [\d+ a-f]*)?\|"
)
_NO_WORD = ("GAP!", "PSEUDOGAP!")
_TEXT = pl.col("text")


def read_wndb(stream: BufferedReader, path: Path) -> Part:
    """Lines of `offset file pos count (word id)… count (pointer offset pos words)… | gloss`."""
    lines = _lines(stream, path, comment=" ")
    lines = faulted(lines, ~_TEXT.str.contains(_SYNSET), "expected a line of WordNet data", "text")
    halves = _TEXT.str.splitn("|", 2).struct
    table = lines.filter(pl.col("fault").is_null()).select(
        id=_synset_id(_TEXT.str.head(8), _TEXT.str.slice(12, 1)),
        pos=_TEXT.str.slice(12, 1).replace_strict(PARTS_OF_SPEECH),
        gloss=halves[1].str.strip_chars(),
        ili=pl.lit(None, pl.String),
        count=_TEXT.str.slice(14, 2).str.to_integer(base=16),
        fields=halves[0].str.slice(16),
    )
    words = pl.col("fields").str.split(" ").list.slice(1, 2 * pl.col("count")).list.gather_every(2)
    senses = table.select(
        synset="id", lemma=words, number=pl.int_ranges(1, words.list.len() + 1)
    ).explode("lemma", "number")
    senses = senses.drop_nulls().select(
        id=pl.format("{}/{}", "synset", "number"),
        synset="synset",
        lang=pl.lit("en"),
        lemma=pl.col("lemma").str.replace(r"\((a|p|ip)\)$", ""),
    )
    synsets = table.drop("count", "fields")
    return Part(_bad(lines), Draft(synsets, senses, _pointers(table)))


def _pointers(table: pl.DataFrame) -> pl.DataFrame:
    pointer = pl.col("fields")
    pointers = table.select("id", pointer.str.extract_all(_POINTER)).explode("fields").drop_nulls()

    def node(synset: pl.Expr, digits_at: int) -> pl.Expr:
        """The synset, or one of its senses if the pointer numbers a word."""
        word = pointer.str.slice(digits_at, 2).str.to_integer(base=16)
        return pl.when(word == 0).then(synset).otherwise(pl.format("{}/{}", synset, word))

    symbol = pointer.str.head(-16).str.slice(1)
    return pointers.select(
        subject=node(pl.col("id"), -4),
        relation=symbol.replace_strict(_POINTERS, default="also"),
        object=node(_synset_id(pointer.str.slice(-15, 8), pointer.str.slice(-6, 1)), -2),
    )


def read_omw(stream: BufferedReader, path: Path) -> Part:
    """Lines of `synset, [lang:]lemma, word` and `synset, [lang:]def, number, text`."""
    heading = re.match(r"\W*#[^\t\n]*\t([\w-]+)", stream.peek().decode(errors="ignore"))
    lines = _lines(stream, path, comment="#")
    fits = _TEXT.str.contains(r"^\d{8}-[nvasr]\t[^\t]+\t")
    lines = faulted(lines, ~fits, "expected a synset, `lemma` and a word, with tabs", "text")
    cells = _TEXT.str.strip_chars().str.split("\t")
    table = lines.filter(fits).select(
        synset=_synset_id(_TEXT.str.head(8), _TEXT.str.slice(9, 1)),
        kind=cells.list.get(1, null_on_oob=True).str.replace(r"^\S+?:", ""),
        lang=cells.list.get(1, null_on_oob=True).str.extract(r"^(\S+?):"),
        lemma=cells.list.get(2, null_on_oob=True),
        gloss=cells.list.last(),
    )
    default = language_code(heading[1]) if heading else None
    codes = {tag: language_code(tag) for tag in table["lang"].drop_nulls().unique()}
    senses = table.filter(pl.col("kind") == "lemma", ~pl.col("lemma").is_in(_NO_WORD)).select(
        id=pl.lit(None, pl.String),
        synset="synset",
        lang=pl.col("lang").replace_strict(codes, default=default, return_dtype=pl.String),
        lemma="lemma",
    )
    synsets = table.group_by(id="synset", maintain_order=True).agg(
        pos=pl.col("synset").first().str.tail(1).replace_strict(PARTS_OF_SPEECH),
        gloss=pl.col("gloss").filter(pl.col("kind") == "def").first(),
        ili=pl.lit(None, pl.String),
    )
    return Part(_bad(lines), Draft(synsets, senses, translation=True))


def _lines(stream: BufferedReader, path: Path, comment: str) -> pl.DataFrame:
    lines = numbered_lines(as_text(stream, str(path)).read())
    lines = lines.filter(_TEXT.str.contains(r"\S"), ~_TEXT.str.starts_with(comment))
    return lines.with_columns(fault=pl.lit(None, pl.String))


def _bad(lines: pl.DataFrame) -> pl.DataFrame:
    none = dict.fromkeys(("subject", "relation", "object"), pl.lit(None, pl.String))
    return lines.drop_nulls("fault").rename({"text": "cells"}).with_columns(**none)


def _synset_id(offset: pl.Expr, pos: pl.Expr) -> pl.Expr:
    """Satellites count as adjectives, as pointers and the OMW write them."""
    return pl.format("{}-{}", offset, pos.replace("s", "a"))
