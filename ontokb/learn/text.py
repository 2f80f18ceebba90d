"""A stored corpus as the learners read it: one row of tokens, in which pairs of terms meet."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.core.progress import SILENT, Progress
from ontokb.extract.grammar import Grammar, load_grammar
from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.corpus import Corpus
from ontokb.text.lexicon import Lexicon
from ontokb.text.models import locate
from ontokb.text.occurrences import Finder
from ontokb.text.shard import Shard
from ontokb.text.splicing import spliced

PAIR = ("subject", "object")
NOUNS = ("NOUN", "PROPN")
_CONTENT = (*NOUNS, "VERB", "AUX", "ADJ", "ADV")
_OCCURRENCES = pl.Schema(
    {"term": pl.String()} | dict.fromkeys(("sentence", "first", "last"), pl.Int64())
)


def is_article() -> pl.Expr:
    """Of a word: definite articles are no part of a pattern."""
    return (pl.col("pos") == "DET") & pl.col("morph").str.contains("Definite=Def")


def _merged(corpus: Corpus, lang: str) -> tuple[list[str], Shard]:
    named = zip(corpus.shard_ids, corpus.shards(), strict=True)
    shards = {name: shard for name, shard in named if shard.lang == lang}
    documents = sum(len(shard.documents) for shard in shards.values())
    return list(shards), spliced(list(shards.values()), np.arange(documents))


class Text:
    """The documents of a corpus in one language. Terms are sought in any letter case."""

    def __init__(
        self, corpus: Corpus, lang: str, grammars: Path | None = None, progress: Progress = SILENT
    ) -> None:
        self.corpus, self.lang, self.progress, self._grammars = corpus, lang, progress, grammars
        self.shard_ids, self.shard = _merged(corpus, lang)
        # A contraction's lemma is two words, and the preposition is the one that matters.
        lemma = pl.col("lemma").str.extract(r"\S+", 0)
        self.words = self.shard.words.with_columns(
            key=pl.coalesce(lemma, "form").str.to_lowercase()
        )
        """The shard's words, each with the `key` that stands for it in a pattern."""
        self._sought: set[str] = set()
        self._found = _OCCURRENCES.to_frame()

    @cached_property
    def grammar(self) -> Grammar:
        return load_grammar(self.lang, self._grammars)

    @cached_property
    def model(self) -> Path:
        return locate(self.corpus.models[self.lang], self.progress)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.model)

    @cached_property
    def sentence(self) -> NDArray[np.int32]:
        """Each token's sentence."""
        sizes = np.diff(self.shard.bounds)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def tokens(self, of_word: pl.Expr) -> NDArray[Any]:
        """An expression over `words`, for each token."""
        values: NDArray[Any] = self.words.select(of_word).to_series().to_numpy()
        return values[self.shard.word]

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        return self.tokens(pl.col("pos").is_in(tags))

    @cached_property
    def _counted(self) -> pl.DataFrame:
        return self.words.with_columns(n=np.bincount(self.shard.word, minlength=len(self.words)))

    def content_words(self, keys: Iterable[str]) -> set[str]:
        """Those of the keys that are mostly nouns, verbs, adjectives or adverbs."""
        votes = pl.when(pl.col("pos").is_in(_CONTENT)).then("n").otherwise(-pl.col("n"))
        chosen = self._counted.filter(pl.col("key").is_in(list(keys)))
        return set(chosen.group_by("key").agg(votes.sum()).filter(pl.col("n") > 0)["key"])

    def key_of(self, written: str) -> str | None:
        """What stands in a pattern for a word as someone writes it; nothing for an article."""
        uses = self._counted.filter(pl.col("form").str.to_lowercase() == written.lower())
        usual = uses.top_k(1, by="n").select(pl.when(~is_article()).then("key"))
        return usual.item() if usual.height else written.lower()

    def occurrences(self, terms: pl.Series) -> pl.DataFrame:
        """`term`, `sentence`, `first` and `last` token. Terms are in lower case."""
        wanted = set(terms)
        if new := sorted(wanted - self._sought):
            found = Finder(new).find(self.shard)
            columns = (pl.Series(new).gather(found.term), *found[1:])
            table = pl.DataFrame(dict(zip(_OCCURRENCES, columns, strict=True)), _OCCURRENCES)
            self._found = pl.concat([self._found, table])
            self._sought.update(new)
        return self._found.filter(pl.col("term").is_in(terms.implode()))

    def meetings(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Where a pair shares a sentence: `subject`, `subject_first`, `subject_last` and so on."""
        found = self.occurrences(pl.concat([pairs[side] for side in PAIR]))
        subjects, objects = (
            found.lazy()
            .filter(pl.col("term").is_in(pairs[side].implode()))
            .rename({"term": side, "first": f"{side}_first", "last": f"{side}_last"})
            for side in PAIR
        )
        apart = (pl.col("subject_last") < pl.col("object_first")) | (
            pl.col("object_last") < pl.col("subject_first")
        )
        together = subjects.join(objects, on="sentence").filter(apart)
        met = together.join(pairs.lazy(), on=PAIR, how="semi").collect(engine="streaming")
        return met.sort("subject_first", "object_first", *PAIR)

    def vectors(self, terms: pl.Series) -> NDArray[np.float32]:
        """The unit vector of each term's head, or zeros."""
        words = terms.str.split(" ").list
        heads = words.first() if self.grammar.language.head_first else words.last()
        vectors = self.lexicon.vectors(heads)
        unknown = np.flatnonzero(~vectors.any(axis=1))
        vectors[unknown] = self.lexicon.vectors(heads.gather(unknown).str.to_titlecase())
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return vectors

    def quote(self, sentence: int) -> str:
        """A sentence on one line."""
        shard = self.shard
        first, stop = shard.bounds[sentence : sentence + 2]
        document = shard.documents["text"][int(shard.doc[sentence])]
        return " ".join(document[shard.start[first] : shard.end[stop - 1]].split())

    def excerpt(self, sentences: Integers) -> Shard:
        """A shard of these sentences, which ascend."""
        shard = self.shard
        sizes = np.diff(shard.bounds)[sentences]
        tokens = runs(shard.bounds[sentences], sizes)
        part = replace(
            shard,
            word=shard.word[tokens],
            start=shard.start[tokens],
            end=shard.end[tokens],
            bounds=offsets(sizes).astype(np.int32),
            doc=shard.doc[sentences],
        )
        return spliced([part], np.unique(part.doc))
