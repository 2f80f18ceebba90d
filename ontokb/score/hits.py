"""Hit-count metrics: how often a relation's indicative phrases join a triple's terms."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ontokb.score.wordlists import word_lists
from ontokb.text.arrays import Integers, offsets
from ontokb.text.occurrences import Occurrences, locate, spread

ANY = -1
HITS = pl.Schema(dict.fromkeys(("phrase", "left", "right"), pl.Int32()) | {"count": pl.Int64()})
"""How often a phrase stands between two terms, either of which may be `ANY`."""

_SLOTS = re.compile(r"(.*)\{(subject|object)\}(.*)\{(?:subject|object)\}(.*)")


class Phrase(NamedTuple):
    """An indicative phrase, cut at its two slots."""

    relation: str
    subject_first: bool
    before: str
    between: str
    after: str


def phrases_of(indicative: Mapping[str, Sequence[str]], symmetric: frozenset[str]) -> list[Phrase]:
    """A grammar's phrases, such as "{object} is a {subject}". Symmetric ones go both ways."""
    phrases = []
    for relation, texts in sorted(indicative.items()):
        for slots in filter(None, map(_SLOTS.fullmatch, texts)):
            before, first, between, after = map(str.strip, slots.groups())
            orders = (True, False) if relation in symmetric else (first == "subject",)
            phrases += [Phrase(relation, order, before, between, after) for order in orders]
    return phrases


class PhraseCounter:
    """Counts phrases beside terms, from occurrences of the terms and, after them, of `cues`.

    An article may stand between a phrase and the term that follows it.
    """

    def __init__(self, phrases: Sequence[Phrase], lang: str, term_count: int) -> None:
        articles = ["", *word_lists(lang).articles]
        parts = [
            (f"{text} {article}".lower(), number, part)
            for number, phrase in enumerate(phrases)
            for part, text in enumerate((phrase.before, phrase.between, phrase.after))
            for article in (articles if part < 2 else [""])
            if text
        ]
        self.cues = [cue for cue, _, _ in parts]
        self._phrase, self._part = (np.array([p[i] for p in parts], np.int64) for i in (1, 2))
        self._bare = np.array([(not p.before, not p.after) for p in phrases], bool).reshape(-1, 2)
        self._term_count = term_count

    def count(self, found: Occurrences) -> pl.DataFrame:
        is_cue = found.term >= self._term_count
        if not is_cue.any():
            return HITS.to_frame()
        terms = Occurrences(*(column[~is_cue] for column in found))
        cues = Occurrences(*(column[is_cue] for column in found))
        phrase, part = (of[cues.term - self._term_count] for of in (self._phrase, self._part))
        # A gap after each sentence keeps its last token from touching the next one's first.
        first, last = terms.first + terms.sentence, terms.last + terms.sentence
        starts, ends = cues.first + cues.sentence, cues.last + cues.sentence
        middle = np.flatnonzero(part == 1)

        def beside(side: int, near: Integers, far: Integers, places: Integers) -> pl.DataFrame:
            """The terms whose near end is at a middle's place, and whose far end fits too."""
            order = np.argsort(near, kind="stable")
            bounds = offsets(np.bincount(near, minlength=int(ends.max()) + 2))
            which, place = spread(bounds, places[middle].clip(0))
            cue, term = middle[which], order[place]
            outer = np.sort((phrase << 32 | (starts if side else ends + 2))[part == 2 * side])
            framed = locate(outer, phrase[cue] << 32 | far[term] + 1)[1]
            fits = (framed | self._bare[phrase[cue], side]) & (places[cue] >= 0)
            columns = {"cue": cue, "phrase": phrase[cue], "at": term, "term": terms.term[term]}
            return pl.DataFrame(columns).filter(fits)

        left, right = beside(0, last, first, starts - 1), beside(1, first, last, ends + 1)
        events = (
            left.unique(["phrase", "at"]).select("phrase", left="term", right=ANY),
            right.unique(["phrase", "at"]).select("phrase", left=ANY, right="term"),
            left.join(right, on="cue").select("phrase", left="term", right="term_right"),
        )
        hits = pl.concat(events, how="vertical_relaxed").group_by("phrase", "left", "right")
        return hits.len("count").cast(HITS)


def best_hits(triples: pl.DataFrame, phrases: Sequence[Phrase], hits: pl.DataFrame) -> pl.DataFrame:
    """`p1`, `p2` and `p12` of the phrase with the largest `p12`, for triples of coded terms."""
    table = pl.DataFrame(
        [(number, *phrase[:2]) for number, phrase in enumerate(phrases)],
        schema={"phrase": pl.Int32, "relation": pl.String, "subject_first": pl.Boolean},
        orient="row",
    )
    left, right = pl.col("left"), pl.col("right")
    in_order = pl.when("subject_first")
    best = (
        hits.lazy()
        .filter(left != ANY, right != ANY)
        .join(table.lazy(), on="phrase")
        .with_columns(
            subject=in_order.then(left).otherwise(right).cast(pl.Int64),
            object=in_order.then(right).otherwise(left).cast(pl.Int64),
        )
        .join(triples.lazy(), on=triples.columns, how="semi")
        .sort("count", "phrase", descending=[True, False])
        .unique(triples.columns, keep="first")
        .join(
            hits.lazy().filter(right == ANY).select("phrase", left, p1="count"), ["phrase", "left"]
        )
        .join(
            hits.lazy().filter(left == ANY).select("phrase", right, p2="count"), ["phrase", "right"]
        )
    )
    has_phrases = pl.col("relation").is_in(table["relation"].to_list())
    return (
        triples.lazy()
        .join(best, on=triples.columns, how="left", maintain_order="left")
        .select("p1", "p2", p12=pl.when(has_phrases).then(pl.col("count").fill_null(0)))
        .collect()
    )


def hit_metrics(counts: pl.DataFrame, size: int, least: int) -> pl.DataFrame:
    """Bollegala's four scores and Cilibrasi and Vitányi's distance, over an index of `size`.

    Below `least` joint hits each score is 0, and the distance is unknown.
    """
    p1, p2, p12 = (pl.col(name).cast(pl.Float64) for name in ("p1", "p2", "p12"))
    low, high = pl.min_horizontal(p1, p2), pl.max_horizontal(p1, p2)
    scores = {
        "web_jaccard": (p12 / pl.max_horizontal(p1 + p2 - p12, p12)),
        "web_overlap": (p12 / low).clip(0, 1),
        "web_dice": (2 * p12 / (p1 + p2)).clip(0, 1),
        "web_pmi": (p12 * size / (p1 * p2)).log(2).clip(0),
    }
    nwd = ((high / p12).log() / (size / low).log()).clip(0)
    metrics = counts.select(
        **{
            name: pl.when(p12 < least).then(0.0).when(p12 >= least).then(score)
            for name, score in scores.items()
        },
        nwd=pl.when(p12 >= least).then(nwd),
    )
    return finite(metrics)


def finite(metrics: pl.DataFrame) -> pl.DataFrame:
    """A metric that cannot be computed is absent."""
    return metrics.select(pl.when(pl.all().is_finite()).then(pl.all() + 0.0))
