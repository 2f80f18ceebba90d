"""From edges and a corpus to edges with metrics, a confidence and its reasons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from ontokb.core.progress import SILENT, Progress
from ontokb.core.properties import METRICS
from ontokb.core.relations import Inventory
from ontokb.core.triples import EDGES, turned
from ontokb.extract.grammar import Grammar
from ontokb.score import evidence
from ontokb.score.counting import Context, Counted, Counter, Counts
from ontokb.score.features import feature_values
from ontokb.score.hits import Phrase, phrases_of
from ontokb.score.metrics import averaged, counted_metrics
from ontokb.score.model import RULE, STRATUM, Examples, Model
from ontokb.score.smoothing import Smoothed
from ontokb.score.vectors import vector_similarity
from ontokb.text.corpus import Corpus
from ontokb.text.lexicon import Lexicon
from ontokb.text.models import locate

LANG = pl.col("subject_lang").str.split("-").list.first().alias("lang")
"""An edge's language, without a region."""
_BATCH = 50_000


@dataclass(frozen=True)
class Scorer:
    """Scores edges against a corpus. Without one, it can still rate them by what they hold."""

    corpus: Corpus | None
    grammars: Mapping[str, Grammar]
    lexicons: Mapping[str, Lexicon]
    inventory: Inventory
    counted: Counted | None = None
    """How to run a counter over the corpus, if not shard by shard in this process."""
    context: Context = "document"

    @classmethod
    def for_rating(cls, corpus: Corpus, inventory: Inventory, progress: Progress = SILENT) -> Self:
        """With the corpus's own word vectors, and no grammars."""
        lexicons = {lang: Lexicon(locate(name, progress)) for lang, name in corpus.models.items()}
        return cls(corpus, {}, lexicons, inventory)

    def score(self, edges: pl.DataFrame, model: Model) -> pl.DataFrame:
        """For edges that were extracted from the corpus."""
        return self.rate(self.measure(edges, edges), model)

    def measure(self, edges: pl.DataFrame, extracted: pl.DataFrame) -> pl.DataFrame:
        """The edges with every metric. `extracted` are those that the corpus itself gave."""
        one_language = pl.col("object_lang").str.split("-").list.first() == LANG
        triples = edges.select("subject", "relation", "object", LANG, usable=one_language)
        metrics = {name: np.full(edges.height, np.nan) for name in METRICS}
        for lang in self.corpus.models if self.corpus else ():
            part = triples.with_row_index().filter("usable", lang=lang)
            if part.is_empty():
                continue
            smoothed = self._smoothed(part, lang, extracted)
            for column in (*self._metrics(part, lang, own=extracted is edges), smoothed):
                metrics[column.name][part["index"].to_numpy()] = column.to_numpy()
        return edges.with_columns(
            pl.Series(*metric, nan_to_null=True) for metric in metrics.items()
        )

    def rate(self, edges: pl.DataFrame, model: Model) -> pl.DataFrame:
        """The edges with the confidence that the model gives them, and its main causes."""
        rated = [pl.DataFrame(schema={"index": pl.UInt32, **{n: EDGES[n] for n in _RATED}})]
        for examples in self.examples(edges):
            lang, stratum, name = examples.rows.select("lang", "stratum", "relation").row(0)
            causes = model.causes(examples.values, lang, stratum, self.inventory[name])
            reasons = pl.concat_list(_ORIGIN, *map(pl.lit, causes)).list.drop_nulls()
            confidence = model.confidence(examples)
            rated.append(examples.rows.select("index", confidence=confidence, reasons=reasons))
        return edges.with_columns(pl.concat(rated).sort("index").select(_RATED))

    def examples(self, edges: pl.DataFrame, only: pl.Series | None = None) -> Iterator[Examples]:
        """Batches of one language and stratum, of all the edges or those at given positions."""
        # Whole rows are wide, so only a batch of them is ever copied.
        narrow = edges.select(
            "subject", "relation", "object", "method", "doc", LANG
        ).with_row_index()
        for lang in narrow["lang"].unique().sort():
            part = narrow.filter(lang=lang)
            facts = part.select("index", STRATUM).hstack(
                [
                    *evidence.in_graph(part, self.inventory.symmetric),
                    *evidence.in_documents(part, self._documents),
                ]
            )
            if only is not None:
                facts = facts.filter(pl.col("index").is_in(only.implode()))
            for stratum in facts["stratum"].unique().sort():
                for batch in facts.filter(stratum=stratum).iter_slices(_BATCH):
                    known = edges[batch["index"]].hstack(batch).with_columns(LANG, RULE)
                    worded = evidence.in_sentence(known, lang, self.lexicons.get(lang))
                    yield Examples(known.select(_ABOUT), feature_values(worded, lang))

    def phrases(self, lang: str) -> list[Phrase]:
        indicative = self.grammars[lang].indicative if lang in self.grammars else {}
        return phrases_of(indicative, self.inventory.symmetric)

    def _metrics(self, triples: pl.DataFrame, lang: str, own: bool) -> Iterator[pl.Series]:
        counted = self.counted or self._count_here
        metrics, known = counted_metrics(triples, lang, counted, self.context, self.phrases(lang))
        # A corpus holds the terms that came from it, so its own edges need no second pass.
        yield from metrics if own else averaged(metrics, known, lang, counted, self.context)
        if lang in self.lexicons:
            yield vector_similarity(triples, lang, self.lexicons[lang])

    def _smoothed(self, triples: pl.DataFrame, lang: str, extracted: pl.DataFrame) -> pl.Series:
        count = pl.col("witnesses").fill_null(1)
        stated = extracted.lazy().filter(lang == LANG, ~evidence.INFERRED)
        counts = stated.select("subject", "relation", "object", count=count).collect()
        svd = np.full(triples.height, np.nan)
        for (relation,), found in counts.group_by("relation"):
            wanted = (triples["relation"] == relation).to_numpy()
            if not wanted.any():
                continue
            if relation in self.inventory.symmetric:
                both_ways = pl.concat([found, turned(found, pl.lit(True))])
                svd[wanted] = Smoothed(both_ways).plain(triples.filter(wanted))
            else:
                svd[wanted] = Smoothed(found).directed(triples.filter(wanted))
        return pl.Series("svd", svd)

    def _count_here(self, counter: Counter) -> Iterator[Counts | None]:
        return map(counter, self.corpus.shards() if self.corpus else ())

    @cached_property
    def _documents(self) -> pl.DataFrame:
        return evidence.openings(self.corpus.shards() if self.corpus else ())


_ABOUT = ["index", "lang", "stratum", "rule", "relation", "reliability", "method"]
_RATED = ["confidence", "reasons"]
_STATED = pl.col("reliability")
_ORIGIN = (
    pl.when(pl.col("method") == "imported")
    .then(pl.lit(None, pl.String))
    .when(evidence.INFERRED)
    .then(pl.lit("inferred from the head of a multiword term"))
    .when(_STATED >= 0.85)
    .then(pl.lit("+ found by a reliable rule"))
    .when(_STATED >= 0.75)
    .then(pl.lit("found by a fairly reliable rule"))
    .otherwise(pl.lit("- found by a less reliable rule"))
)
