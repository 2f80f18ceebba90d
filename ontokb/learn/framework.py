"""What every learner is made of, after YAPEK: forms, features, a similarity and a learning rule."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import polars as pl

from ontokb.core.relations import Relation
from ontokb.core.triples import TripleSet
from ontokb.learn.links import Opening, is_forward, swapped, wording
from ontokb.learn.settings import Settings
from ontokb.learn.text import PAIR, Text

SEEDS = "seeds"
"""The name of the probe that stands for all the known pairs together."""


class Forms(Protocol):
    """The target forms: which patterns join terms. Links have the schema `links.LINKS`."""

    def between(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The links of these pairs, whose terms are in lower case."""

    def around(self, patterns: pl.DataFrame, relation: str) -> pl.DataFrame:
        """The links of each `pattern` at its `opening`, with terms in citation form."""

    def common(self) -> pl.DataFrame:
        """The links of every pattern that recurs."""

    def census(self, patterns: pl.Series, pairs: pl.DataFrame) -> pl.DataFrame:
        """Each `pattern` with its `frequency`, how often it has a `known_subject` and a
        `known_object` of the pairs, and the `total` frequency of all patterns."""


class Outcome(NamedTuple):
    """What a learning rule returns."""

    patterns: pl.DataFrame
    """As `Study.profile` gives them, with a `score` and whether they are `accepted`, best first."""
    pairs: pl.DataFrame | None = None
    """`subject`, `object`, `score`, `pattern`, `sentence`, if the rule chose among the pairs."""
    classes: pl.DataFrame | None = None
    """`class`, `pattern`, `score`: the patterns equivalent to the one that names the class."""


class Learner(NamedTuple):
    forms: Callable[[Text, Settings], Forms]
    features: Callable[[pl.DataFrame, "Study"], pl.DataFrame]
    """Turns links, counted, into vectors: `pattern`, `slot`, `feature`, `count`, `weight`."""
    similarity: Callable[[], pl.Expr]
    """Aggregates the features that a pattern shares with a probe; see `Study.compare`."""
    rule: Callable[["Study"], Outcome]


@dataclass(frozen=True)
class Study:
    """A learner at work on a text."""

    learner: Learner
    text: Text
    settings: Settings
    relation: Relation
    seeds: pl.DataFrame
    """`subject` and `object`, in lower case."""
    prototypes: tuple[str, ...] = ()
    reference: TripleSet | None = None

    @cached_property
    def forms(self) -> Forms:
        return self.learner.forms(self.text, self.settings)

    def links(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """A symmetric relation's subject is whichever term comes first."""
        links = self.forms.between(self._either_way(pairs))
        return links.filter(is_forward()) if self.relation.symmetric else links

    def profile(self, links: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
        """What the links of some known pairs say of each pattern in them.

        Besides the census: how many `seeds` it joins, how often (`joint`), in which `sentences`,
        its usual `opening`, its `reliability`, and whether it is `generic`.
        """
        joined = links.group_by("pattern", maintain_order=True).agg(
            seeds=pl.struct(PAIR).n_unique(),
            joint=pl.len(),
            sentences=pl.col("sentence").unique(maintain_order=True),
            opening=pl.col("opening").quantile(2 / 3, "lower").cast(pl.Int64),
        )
        return self.described(joined, pairs)

    def described(self, patterns: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
        """Add the census to patterns that have `seeds` and `joint`, and what follows from it."""
        census = self.forms.census(patterns["pattern"], self._either_way(pairs))
        words = wording().str.split(" ")
        content = self.text.content_words(patterns.select(words.explode().drop_nulls())["pattern"])
        joint, seeds = pl.col("joint"), pl.col("seeds")
        # In a one-to-many relation only one of the terms foretells the other.
        precision = joint / pl.min_horizontal("known_subject", "known_object")
        return (
            patterns.join(census, on="pattern", maintain_order="left")
            .with_columns(
                # The census sees only nouns, and a seed's term may be tagged otherwise.
                pl.col("frequency", "known_subject", "known_object", "total").clip(joint),
                pl.col("opening").fill_null(Opening.CLAUSE.value),
            )
            .with_columns(
                reliability=pl.when(seeds > 0).then(precision * seeds / (seeds + 1)).otherwise(0.5),
                generic=~words.list.eval(pl.element().is_in(list(content))).list.any(),
            )
        )

    def vectors(self, links: pl.DataFrame, profile: pl.DataFrame) -> pl.DataFrame:
        """The patterns' features, each with the `mass` of the weights in its slot."""
        counted = links.group_by("pattern", *PAIR, maintain_order=True).agg(count=pl.len())
        sizes = profile.select("pattern", "frequency", "total")
        vectors = self.learner.features(counted.join(sizes, on="pattern"), self)
        return vectors.with_columns(mass=pl.col("weight").sum().over("pattern", "slot"))

    def compare(
        self, probes: pl.DataFrame, vectors: pl.DataFrame, profile: pl.DataFrame
    ) -> pl.DataFrame:
        """`probe`, `pattern`, `score`, best first. A probe is the vector of a pattern or of seeds.

        The similarity sees a row for each shared feature: its `slot`, `count`, `weight` and `mass`,
        the probe's `probe_weight`, `probe_mass` and `probe_count`, and the pattern's profile.
        """
        probes = probes.select(
            "slot",
            "feature",
            probe="pattern",
            probe_weight="weight",
            probe_mass="mass",
            probe_count=pl.col("count").sum().over("pattern", "slot"),
        )
        shared = vectors.join(probes, on=("slot", "feature")).join(profile, on="pattern")
        score = self.learner.similarity().cast(pl.Float64).round(9)
        scored = shared.group_by("probe", "pattern").agg(score=score)
        return scored.sort("score", "probe", "pattern", descending=[True, False, False])

    def trusted(self) -> pl.Expr:
        """Of a profile: whether the seeds vouch for the pattern."""
        return (
            ~pl.col("generic")
            & (pl.col("seeds") >= min(self.settings.min_seeds, self.seeds.height))
            & (pl.col("reliability") >= self.settings.min_reliability)
        )

    def accept(self, ranked: pl.DataFrame, eligible: pl.Expr) -> pl.DataFrame:
        """Mark the best of the eligible patterns as `accepted`."""
        return ranked.with_columns(accepted=eligible & (eligible.cum_sum() <= self.settings.accept))

    def _either_way(self, pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.select(PAIR)
        return pl.concat([pairs, swapped(pairs)]) if self.relation.symmetric else pairs
