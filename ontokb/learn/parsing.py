"""Dependency trees of a stored corpus. Parsing is slow, so each shard's are kept in `parses/`."""

from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import polars as pl
lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from ontokb.core.errors import OntokbError
from ontokb.learn.text import Text
from ontokb.text.corpus import shard_file, unpack, write
from ontokb.text.shard import Shard

_TREES = pl.Schema({"step": pl.Int32(), "label": pl.String()})
_LONGEST = 60
"""In tokens. A longer sentence is left unparsed: its tree would seldom be right."""


def trees(text: Text) -> pl.DataFrame:
    """For each token, the `step` to its head (0 for a root) and the dependency's `label`."""
    kb_folder = text.corpus.kb_folder
    for file in (kb_folder / "parses").glob("[!.]*.parquet"):
        if not shard_file(kb_folder, file.stem).exists():
            file.unlink(missing_ok=True)
    parser = cache(lambda: _parser(text.model))
    parts = []
    with text.progress.step("Parsing", len(text.shard.word), "tokens") as advance:
        for name in text.shard_ids:
            if (file := kb_folder / "parses" / f"{name}.parquet").exists():
                parts.append(pl.read_parquet(file, glob=False))
                advance(parts[-1].height)
            else:
                parts.append(_parsed(unpack(shard_file(kb_folder, name)), parser(), advance))
                parts[-1].write_parquet(content := BytesIO())
                write(file, content.getvalue())
    return pl.concat(parts)


def _parser(model: Path) -> Language:
    tagging = ("tagger", "morphologizer", "lemmatizer", "attribute_ruler", "senter", "ner")
    nlp = spacy.load(model, exclude=tagging)
    if "parser" not in nlp.pipe_names:
        raise OntokbError("this method needs a parser, and the model has none", model)
    return nlp


def _parsed(shard: Shard, nlp: Language, advance: Callable[[int], None]) -> pl.DataFrame:
    forms = shard.words["form"].to_numpy()[shard.word]
    spaced = np.append(shard.start[1:] != shard.end[:-1], False)
    sizes = np.diff(shard.bounds)
    firsts = shard.bounds[:-1][sizes <= _LONGEST]
    steps, labels = np.zeros(len(forms), np.int32), [""] * len(forms)

    def docs() -> Iterator[Doc]:
        for first, size in zip(firsts, sizes[sizes <= _LONGEST], strict=True):
            part, starts = slice(first, first + size), [True, *[False] * (size - 1)]
            yield Doc(nlp.vocab, list(forms[part]), spaced[part].tolist(), sent_starts=[*starts])

    with nlp.memory_zone():
        for first, doc in zip(firsts, nlp.pipe(docs(), batch_size=128), strict=True):
            steps[first : first + len(doc)] = [token.head.i - token.i for token in doc]
            labels[first : first + len(doc)] = [token.dep_ for token in doc]
            advance(len(doc))
    advance(int(sizes[sizes > _LONGEST].sum()))
    return pl.DataFrame({"step": steps, "label": labels}, _TREES)
