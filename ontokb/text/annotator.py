"""Documents to a shard."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ontokb.core.documents import Document
from ontokb.core.garbage import uncollected
from ontokb.core.progress import SILENT, Progress
from ontokb.text import fast, models, pipeline
from ontokb.text.arrays import coded, offsets
from ontokb.text.lexicon import Lexicon
from ontokb.text.pipeline import PipelineTagger
from ontokb.text.sentences import capped, sentence_bounds, stops_apart
from ontokb.text.shard import WORDS, Shard
from ontokb.text.splicing import document_table, spliced
from ontokb.text.tokens import Tokenizer, clean


class Annotator:
    """Finds sentences, parts of speech and lemmas. What it says of a document depends on no other.

    `model` is a spaCy model's name or folder.
    """

    def __init__(self, lang: str, model: str, progress: Progress = SILENT) -> None:
        self.lang = lang
        self.model = models.locate(model, progress)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.model)

    @cached_property
    def tagger(self) -> PipelineTagger:
        if models.release(self.model) in fast.MODELS:
            return fast.FastTagger(self.model, self.lexicon)
        return PipelineTagger(pipeline.load(self.model))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tagger.split)

    def annotate(self, documents: Sequence[Document]) -> Shard:
        given = np.array([document.tagged is not None for document in documents], bool)
        parts = [self._copied([d for d in documents if d.tagged is not None])]
        if not given.all():
            parts.append(stops_apart(self._tagged([d for d in documents if d.tagged is None])))
        return spliced(parts, np.argsort(np.argsort(~given, kind="stable")))

    def _tagged(self, documents: list[Document]) -> Shard:
        with uncollected():
            with self.tagger.nlp.memory_zone():  # Or spaCy keeps every word that it meets.
                tokens = self.tokenizer([document.text for document in documents])
            tags = self.tagger.tag(tokens)
        bounds = sentence_bounds(tokens, tags)
        arrays = (tags.word, tokens.start, tokens.end, bounds, tokens.text[bounds[:-1]])
        return Shard(
            self.lang, document_table(documents), tags.words, *(a.astype(np.int32) for a in arrays)
        )

    def _copied(self, documents: list[Document]) -> Shard:
        """A shard of documents that came with their tags."""
        sentences = [sentence for d in documents for sentence in d.tagged or ()]
        rows, word = coded(
            (clean(d.text[token.start : token.end]), clean(token.lemma), token.pos, token.morph)
            for d in documents
            for sentence in d.tagged or ()
            for token in sentence
        )
        start, end = np.array([t[:2] for s in sentences for t in s], int).reshape(-1, 2).T
        bounds = capped(offsets([len(sentence) for sentence in sentences]))
        firsts = offsets([sum(map(len, d.tagged or ())) for d in documents])
        arrays = (word, start, end, bounds, firsts.searchsorted(bounds[:-1], "right") - 1)
        words = pl.DataFrame(rows, WORDS, orient="row")
        return Shard(
            self.lang, document_table(documents), words, *(a.astype(np.int32) for a in arrays)
        )
