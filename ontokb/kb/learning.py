"""Patterns and relations from seed pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.kb.base import StrPath
from ontokb.kb.scoring import Scoring
from ontokb.learn.settings import Settings
lazy from ontokb.learn.classifier import Classifier
lazy from ontokb.learn.framework import Learner, Study
lazy from ontokb.learn.learned import UNNAMED, Learned, harvested
lazy from ontokb.learn.links import lowered, read_pattern
lazy from ontokb.learn.methods import METHODS, learner_of
lazy from ontokb.learn.seeds import given_pairs, keep, kept, read_pairs, typed
lazy from ontokb.learn.text import PAIR, Text
lazy from ontokb.learn.trial import trial
lazy from ontokb.text.corpus import Corpus

type Pairs = StrPath | Iterable[Sequence[str]]
"""A file, or `(subject, object)` pairs, or `(subject, relation, object)` triples."""


class Material(NamedTuple):
    """What to learn from, besides any seeds given."""

    corpus: str | None = None
    """The built source whose text to read. Needed if there are several."""
    reference: str | None = None
    """A stored source: its triples are the seeds if none is given, and `wordnet` reads it."""
    prototypes: Sequence[str] = ()
    """Patterns such as `X causes Y`, whose commonest pairs are added to the seeds."""
    lang: str | None = None
    grammars: Path | None = None


ONLY_CORPUS = Material()
USUAL_SETTINGS = Settings()
CLASSIFYING = Settings(longest=12)


class Learning(Scoring):
    def learn(
        self,
        seeds: Pairs | None = None,
        relation: str | None = None,
        material: Material = ONLY_CORPUS,
        method: str | Learner = "lmi",
        settings: Settings = USUAL_SETTINGS,
    ) -> Learned:
        """Rank the patterns of a relation. Its seeds are kept, for `classify`."""
        study = self._study(seeds, relation, material, learner_of(method), settings)
        with self.progress.step("Learning"):
            learned = Learned(study, study.seeds)
        if not (learned.is_clustering or learned.seeds.height):
            raise OntokbError("this method needs seeds: give a file, --reference or --prototype")
        if learned.relation != UNNAMED and learned.missing.height < learned.seeds.height:
            keep(learned.seeds, self.folder, study.text.lang, learned.relation)
        return learned

    def compare_learners(
        self,
        seeds: Pairs | None,
        relation: str | None = None,
        material: Material = ONLY_CORPUS,
        methods: Sequence[str] | Mapping[str, Learner] = (),
        *,
        held_out: Pairs | None = None,
        settings: Settings = USUAL_SETTINGS,
    ) -> pl.DataFrame:
        """Run learners on the same seeds, by default all that can. Part of the seeds is held out
        unless other pairs are."""
        if not isinstance(methods, Mapping):
            usable = [name for name in METHODS if material.reference or name != "wordnet"]
            methods = {name: learner_of(name) for name in methods or usable}
        study = self._study(seeds, relation, material, METHODS["lmi"], settings)
        held = None if held_out is None else lowered(self._of_relation(held_out, relation)[0])
        study = replace(study, seeds=lowered(study.seeds).unique(maintain_order=True))
        with self.progress.step("Comparing learners"):
            return trial(study, methods, held)

    def classify(
        self,
        pairs: Pairs,
        seeds: Pairs | None = None,
        material: Material = ONLY_CORPUS,
        method: str = "linear",
        settings: Settings = CLASSIFYING,
    ) -> pl.DataFrame:
        """Name each pair's relation: one of the seeds', the reference's, or those learned here."""
        asked, text = _pairs(pairs), self._text(material)
        if seeds is not None:
            known = typed(_pairs(seeds), None, self.inventory)
            if known["relation"].has_nulls():
                raise OntokbError("each seed needs a relation: use subject, relation, object rows")
        elif material.reference:
            known = self._stated(material.reference, text)
        elif tables := kept(self.folder, text.lang):
            known = pl.concat(tables)
        else:
            raise OntokbError("no relation is known. Run `ontokb learn`, or give --seeds")
        with self.progress.step("Classifying"):
            symmetric = self.inventory.symmetric
            return Classifier(text, known, symmetric, method, settings.checked()).classify(asked)

    def _study(
        self,
        seeds: Pairs | None,
        relation: str | None,
        material: Material,
        learner: Learner,
        settings: Settings,
    ) -> Study:
        """Its seeds are still as they were written."""
        edge_type, is_turned = self.inventory.resolve(relation or UNNAMED)
        given = pl.DataFrame(schema=dict.fromkeys(PAIR, pl.String))
        if seeds is not None:
            given, edge_type = self._of_relation(seeds, relation)
        text, reference = self._text(material), material.reference
        if seeds is None and reference and relation and not material.prototypes:
            given = self._stated(reference, text).filter(relation=edge_type).select(PAIR)
            if given.is_empty():
                raise OntokbError(f"'{reference}' has no {edge_type} in {text.lang}")
        turn = str.maketrans("XY", "YX" if is_turned else "XY")
        prototypes = tuple(read_pattern(each, text).translate(turn) for each in material.prototypes)
        study = Study(
            learner, text, settings.checked(), self.inventory[edge_type], given, prototypes
        )
        if reference:
            study = replace(study, reference=self.store.triples(self.source(reference).name))
        return replace(study, seeds=pl.concat([given, harvested(study)])) if prototypes else study

    def _of_relation(self, pairs: Pairs, relation: str | None) -> tuple[pl.DataFrame, str]:
        """The pairs of the named relation, or of the only one that they name, and its type."""
        table = typed(_pairs(pairs), relation or UNNAMED, self.inventory)
        named = sorted(set(table["relation"]))
        edge_type = self.inventory.resolve(relation)[0] if relation else named[0]
        if edge_type not in named or (len(named) > 1 and not relation):
            cause = f"the pairs' relations are {', '.join(named[:10])}. Choose one with --relation"
            raise OntokbError(f"{cause}, or head the columns subject and object")
        return table.filter(relation=edge_type).drop("relation"), edge_type

    def _stated(self, reference: str, text: Text) -> pl.DataFrame:
        lang = text.lang
        edges = self._edges_of(reference).filter(subject_lang=lang, object_lang=lang)
        return edges.select("subject", "object", "relation")

    def _text(self, material: Material) -> Text:
        source = self._built(material.corpus)
        corpus = Corpus.open(self.folder, str(source.corpus))
        if (lang := material.lang or source.lang) not in corpus.models:
            langs = ", ".join(sorted(corpus.models))
            raise OntokbError(f"'{source.name}' is in {langs}. Choose with --lang")
        return Text(corpus, lang, material.grammars, self.progress)


def _pairs(pairs: Pairs) -> pl.DataFrame:
    return read_pairs(Path(pairs)) if isinstance(pairs, str | PathLike) else given_pairs(pairs)
