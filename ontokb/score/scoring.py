"""From edges and a corpus to edges with metrics, a confidence and its reasons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontokb.core.properties import METRICS
from ontokb.core.relations import Inventory
from ontokb.core.triples import EDGES, turned
from ontokb.extract.grammar import Grammar
from ontokb.score import evidence
from ontokb.score.counting import Context, Counted, Counter, Counts
from ontokb.score.features import feature_values
from ontokb.score.hits import Phrase, phrases_of
from ontokb.score.metrics import counted_metrics
from ontokb.score.model import RULE, STRATUM, Examples, Model
from ontokb.score.smoothing import Smoothed
from ontokb.score.vectors import vector_similarity
from ontokb.text.corpus import Corpus
from ontokb.text.lexicon import Lexicon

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

    def score(self, edges: pl.DataFrame, model: Model) -> pl.DataFrame:
        """For edges that were extracted from the corpus."""
        return self.rate(self.measure(edges, edges), model)

    def measure(self, edges: pl.DataFrame, extracted: pl.DataFrame) -> pl.DataFrame:
        """The edges with every metric. `extracted` are those that the corpus itself gave."""
        one_language = pl.col("object_lang").str.split("-").list.first() == LANG
        triples = edges.with_row_index().filter(one_language)
        triples = triples.select("index", "subject", "relation", "object", LANG)
        metrics = {name: np.full(edges.height, np.nan) for name in METRICS}
        for lang in self.corpus.models if self.corpus else ():
            part = triples.filter(lang=lang)
            stated = extracted.lazy().filter(lang == LANG, ~evidence.INFERRED)
            for column in self._metrics(part, lang, stated) if part.height else ():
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
        for (lang,), part in edges.with_row_index().with_columns(LANG).group_by("lang"):
            known = evidence.in_graph(part, self._documents, self.inventory.symmetric)
            if only is not None:
                known = known.filter(pl.col("index").is_in(only.implode()))
            for _, stratum in known.with_columns(STRATUM, RULE).group_by("stratum"):
                for batch in stratum.iter_slices(_BATCH):
                    worded = evidence.in_sentence(batch, lang, self.lexicons.get(lang))
                    yield Examples(batch.select(_ABOUT), feature_values(worded, lang))

    def phrases(self, lang: str) -> list[Phrase]:
        indicative = self.grammars[lang].indicative if lang in self.grammars else {}
        return phrases_of(indicative, self.inventory.symmetric)

    def _metrics(
        self, triples: pl.DataFrame, lang: str, stated: pl.LazyFrame
    ) -> Iterator[pl.Series]:
        counted = self.counted or self._count_here
        yield from counted_metrics(triples, lang, counted, self.context, self.phrases(lang))
        if lang in self.lexicons:
            yield vector_similarity(triples, lang, self.lexicons[lang])
        counts = stated.select(
            "subject", "relation", "object", count=pl.col("witnesses").fill_null(1)
        )
        svd = np.full(triples.height, np.nan)
        for (relation,), found in counts.collect().group_by("relation"):
            wanted = (triples["relation"] == relation).to_numpy()
            if relation in self.inventory.symmetric:
                found = pl.concat([found, turned(found, pl.lit(True))])
            if wanted.any():
                svd[wanted] = Smoothed(found).scores(triples.filter(wanted)).to_numpy()
        yield pl.Series("svd", svd)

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
