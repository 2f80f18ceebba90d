"""Metrics and confidence for stored sources."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.properties import METRICS
from ontokb.core.sources import Source
from ontokb.kb.reviewing import Reviewing
lazy from ontokb.evaluate import calibration
lazy from ontokb.extract.grammar import languages, load_grammar
lazy from ontokb.score.counting import Counter, Counts
lazy from ontokb.score.fitting import Learner, fit
lazy from ontokb.score.hits import phrases_of
lazy from ontokb.score.mediawiki import MediaWiki
lazy from ontokb.score.model import Model, calibration_file
lazy from ontokb.score.scoring import LANG, Scorer
lazy from ontokb.score.similarity import nearest_terms, pair_metrics
lazy from ontokb.text.corpus import Corpus


class Counting(NamedTuple):
    """Where and how to count."""

    corpus: str | None = None
    """The built source whose text to count in."""
    context: Literal["document", "sentence"] = "document"
    grammars: Path | None = None
    """A folder of grammars, for their indicative phrases."""


class Wiki(NamedTuple):
    """A MediaWiki to take hit counts from."""

    api: str
    rate: float = 1
    """The most requests a second."""


USUAL_COUNTING = Counting()


class Scoring(Reviewing):
    def score(
        self, name: str, counting: Counting = USUAL_COUNTING, wiki: Wiki | None = None
    ) -> dict[str, int]:
        """Compute a source's metrics again, in its own text by default, and then its confidence.

        Returns how many triples have each metric. An ingested source keeps its own confidence,
        unless it has been calibrated.
        """
        source = self.source(name)
        with self._writing():
            triples = self.store.triples(source.name)
            edges = triples.edges
            if counting.corpus or source.corpus or not wiki:
                other = self._built(counting.corpus or name)
                extracted = edges if other == source else self._edges_of(other.name)
                edges = self._scorer(other, counting).measure(edges, extracted)
                if edges.height and not edges["sigma"].count():
                    found = f"the text of '{other.name}' ({other.lang}) holds no two terms"
                    raise OntokbError(f"{found} of a triple of '{name}' ({source.lang})")
            if wiki:
                edges = self._with_wiki_hits(edges, wiki, counting.grammars)
            if source.kind == "built" or calibration_file(self.folder, source.name).exists():
                model = Model.of(self.folder, source.name)
                edges = self._scorer(source).rate(_with_reliability(edges), model)
            self.store.replace(source, replace(triples, edges=edges), self.progress)
        return {metric: edges[metric].count() for metric in METRICS}

    def similarity(
        self, one: str, other: str, counting: Counting = USUAL_COUNTING, lang: str | None = None
    ) -> pl.DataFrame:
        """Every metric of two terms, in a row for each relation from the first to the second."""
        return pair_metrics(*self._counted_in(counting, lang), (one, other))

    def nearest(
        self,
        term: str,
        counting: Counting = USUAL_COUNTING,
        lang: str | None = None,
        by: str = "lsa_tfidf",
    ) -> pl.DataFrame:
        """A source's terms with their metrics against this one, the nearest first."""
        return nearest_terms(*self._counted_in(counting, lang), term, by)

    def calibrate(
        self,
        name: str,
        reference: str | None = None,
        learner: Learner = "logistic",
        *,
        apply: bool = True,
    ) -> dict[str, calibration.Comparison]:
        """Refit a source's confidence to its judgements, or to a reference. Rebuilds keep the fit.

        Returns cross-validated figures for each relation.
        """
        source, shipped = self.source(name), Model.load()
        with self._writing(), self.progress.step("Calibrating"):
            scorer, edges = self._scorer(source), _with_reliability(self._edges_of(name))
            if reference:
                usual = scorer.rate(edges, shipped)
                labels = calibration.reference_labels(
                    usual, self._edges_of(reference), self.inventory
                )
            else:
                labels = calibration.judged_labels(edges, self._judgements_of(name, edges))
            if labels.height < calibration.LEAST_LABELS:
                few = (
                    f"'{reference}' confirms too few"
                    if reference
                    else f"{labels.height} are judged"
                )
                need = f"calibrating needs {calibration.LEAST_LABELS} labelled triples of '{name}'"
                raise OntokbError(f"{need}, and {few}. Draw more with `ontokb review sample`")
            examples = calibration.labelled(scorer, edges, labels)
            fitting = partial(fit, shipped, learner=learner)
            unseen = calibration.cross_validated(examples, fitting)
            if apply:
                about = (
                    f"'{name}', fitted to {labels.height} labels from {reference or 'reviewers'}."
                )
                model = fitting(examples).model_copy(update={"about": about})
                self._store_again(source, scorer.rate(edges, model))
                model.save(calibration_file(self.folder, source.name))
        return calibration.compared(examples.rows, shipped.confidence(examples), unseen)

    def reset_calibration(self, name: str) -> None:
        """Go back to the shipped model, or to an ingested source's own confidences."""
        source = self.source(name)
        file = calibration_file(self.folder, source.name)
        with self._writing():
            edges = self._edges_of(name)
            if source.kind == "built":
                self._store_again(source, self._scorer(source).rate(edges, Model.load()))
            elif file.exists():
                own = pl.coalesce("reliability", "confidence")
                nothing = {n: pl.lit(None, edges.schema[n]) for n in ("reliability", "reasons")}
                self._store_again(source, edges.with_columns(confidence=own, **nothing))
            file.unlink(missing_ok=True)

    def _store_again(self, source: Source, edges: pl.DataFrame) -> None:
        triples = replace(self.store.triples(source.name), edges=edges)
        self.store.replace(source, triples, self.progress)

    def _built(self, name: str | None) -> Source:
        """The named source, which must have a text; or the only one that has."""
        built = [load.source for load in self.store.catalogue().loads if load.source.corpus]
        chosen = [self.source(name)] if name else built
        if len(chosen) == 1 and chosen[0].corpus:
            return chosen[0]
        if not built:
            raise OntokbError("there is no text to count in. Add some with `ontokb build`")
        fault = f"'{name}' was not built from text" if name else "several sources have a text"
        raise OntokbError(f"{fault}. Give --corpus and one of: {', '.join(s.name for s in built)}")

    def _counted_in(self, counting: Counting, lang: str | None) -> tuple[Scorer, pl.DataFrame, str]:
        source = self._built(counting.corpus)
        scorer = self._scorer(source, counting)
        langs = sorted(scorer.lexicons)
        if (lang or source.lang) not in langs:
            raise OntokbError(f"'{source.name}' is in {', '.join(langs)}. Choose with --lang")
        return scorer, self._edges_of(source.name), lang or source.lang

    def _scorer(self, source: Source, counting: Counting | None = None) -> Scorer:
        """One that counts in the source's text, or without `counting` only rates its edges."""
        if not source.corpus:
            return Scorer(None, {}, {}, self.inventory)
        corpus = Corpus.open(self.folder, source.corpus)
        rater = Scorer.for_rating(corpus, self.inventory, self.progress)
        if counting is None:
            return rater

        def counted(counter: Counter) -> Iterator[Counts | None]:
            with self.progress.step("Counting", corpus.tokens, "tokens") as advance:
                for shard in corpus.shards():
                    yield counter(shard)
                    advance(len(shard.word))

        langs = corpus.models.keys() & languages(counting.grammars)
        grammars = {lang: load_grammar(lang, counting.grammars) for lang in langs}
        return replace(rater, grammars=grammars, counted=counted, context=counting.context)

    def _with_wiki_hits(
        self, edges: pl.DataFrame, wiki: Wiki, grammars: Path | None
    ) -> pl.DataFrame:
        with closing(MediaWiki(*wiki)) as search:
            lang, indexed = search.lang, edges.with_row_index()
            triples = indexed.filter(lang == LANG)
            if triples.is_empty():
                raise OntokbError(f"is in {lang!r}, and no triple of the source is", wiki.api)
            phrases = phrases_of(load_grammar(lang, grammars).indicative, self.inventory.symmetric)
            requests = sum(triples.filter(relation=phrase.relation).height for phrase in phrases)
            self.progress.note(
                f"About {requests:,} requests, or {requests / wiki.rate / 60:,.0f} minutes, "
                "less those cached. If you stop, the answers are kept."
            )
            with self.progress.step("Searching", triples.height, "triples") as advance:
                hits = search.metrics(triples, phrases, advance).with_columns(triples["index"])
        return indexed.update(hits, on="index", include_nulls=True).drop("index")


def _with_reliability(edges: pl.DataFrame) -> pl.DataFrame:
    """An imported triple's own confidence becomes its reliability, so rating never loses it."""
    return edges.with_columns(edges["reliability"].fill_null(edges["confidence"]))
