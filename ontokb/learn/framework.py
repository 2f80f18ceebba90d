"""What every learner is made of, after YAPEK: forms, features, a similarity and a learning rule."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import polars as pl

from ontokb.core.relations import Relation
from ontokb.core.triples import TripleSet
from ontokb.learn.links import is_forward, swapped, wording
from ontokb.learn.settings import Settings
from ontokb.learn.text import PAIR, Text

SEEDS = "seeds"
"""The name of the probe that stands for all the known pairs together."""


_SENTENCES = 100
_CHANCE = 0.1
"""Among many seeds, a pattern may by chance join this share of what the commonest one joins."""


def _reliability() -> pl.Expr:
    """The share of the known terms beside a pattern that it pairs rightly, shrunk for few seeds.

    In a one-to-many relation only one term foretells the other, so the better side counts. No list
    is complete, and a pair that it lacks may be right, so the share is raised to its square root.
    """
    share = pl.max_horizontal(pl.col(f"right_{side}") / pl.col(f"known_{side}") for side in PAIR)
    seeds = pl.col("seeds")
    return pl.when(seeds > 0).then(share.sqrt() * seeds / (seeds + 1)).otherwise(0.5)


class Forms(Protocol):
    """The target forms: which patterns join terms. Links have the schema `links.LINKS`."""

    def between(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The links of these pairs, whose terms are in lower case."""

    def around(self, patterns: pl.DataFrame, relation: str) -> pl.DataFrame:
        """The links of each `pattern` at its `opening`, with terms in citation form."""

    def common(self) -> pl.DataFrame:
        """The links of every pattern that recurs."""

    def census(self, patterns: pl.Series, pairs: pl.DataFrame) -> pl.DataFrame:
        """Each `pattern` with its `frequency`, how many of the pairs' terms ever stand in its slots
        (`known_subject`, `known_object`), and the `total` frequency of all patterns."""


class Outcome(NamedTuple):
    """What a learning rule returns."""

    patterns: pl.DataFrame
    """As `Study.profile` gives them, with a `score` and whether they are `accepted`, best first."""
    pairs: pl.DataFrame | None = None
    """New pairs as `strategies.rated` gives them, if the rule chose among them."""
    classes: pl.DataFrame | None = None
    """`class`, `pattern`, `score`: the patterns equivalent to the one that names the class."""


class Learner(NamedTuple):
    forms: Callable[[Text, Settings], Forms]
    features: Callable[[pl.DataFrame, Study], pl.DataFrame]
    """Turns links, counted, into vectors: `pattern`, `slot`, `feature`, `count`, `weight`."""
    similarity: Callable[[], pl.Expr]
    """Aggregates the features that a pattern shares with a probe; see `Study.compare`."""
    rule: Callable[[Study], Outcome]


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

    def profile(self, pairs: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
        """What some known pairs say of each pattern in the links, which may join others too.

        Besides the census: how many `seeds` it joins and how often (`joint`), how many of their
        terms it pairs rightly (`right_subject`, `right_object`), its `reliability`, its usual
        `opening`, its `sentences`, and whether it is `generic`, having no content word.
        """
        pairs = self._either_way(pairs).unique()
        links = links.join(pairs.with_columns(known=True), PAIR, how="left", maintain_order="left")
        links = links.filter(pl.col("known") | (pl.col("known").count().over("pattern") == 0))
        known = pl.col("known").is_not_null()
        joined = links.group_by("pattern", maintain_order=True).agg(
            *(pl.col(side).filter(known).n_unique().alias(f"right_{side}") for side in PAIR),
            seeds=pl.struct(PAIR).filter(known).n_unique(),
            joint=known.sum(),
            opening=pl.col("opening").quantile(2 / 3, "lower").cast(pl.Int64),
            sentences=pl.col("sentence").unique(maintain_order=True).head(_SENTENCES),
        )
        words = wording().str.split(" ")
        content = self.text.content_words(joined.select(words.explode().drop_nulls())["pattern"])
        profile = joined.join(self.forms.census(joined["pattern"], pairs), "pattern")
        # The census sees only nouns, and a seed's term may be tagged otherwise.
        profile = profile.with_columns(
            pl.col("frequency", "total").clip("joint"),
            *(pl.col(f"known_{side}").clip(f"right_{side}") for side in PAIR),
        )
        generic = ~words.list.eval(pl.element().is_in(list(content))).list.any()
        return profile.with_columns(reliability=_reliability(), generic=generic)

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
        shared = shared.cast({pl.UInt32: pl.Int64})  # So that a similarity can subtract counts.
        score = self.learner.similarity().cast(pl.Float64).round(9)
        scored = shared.group_by("probe", "pattern").agg(score=score)
        return scored.sort("score", "probe", "pattern", descending=[True, False, False])

    def trusted(self, margin: float = 0) -> pl.Expr:
        """Of a profile: whether the seeds vouch for the pattern."""
        return (
            ~pl.col("generic")
            & (pl.col("seeds") >= min(self.settings.min_seeds, self.seeds.height))
            & (pl.col("seeds") >= (_CHANCE * pl.col("seeds").max()).clip(0, 5))
            & (pl.col("reliability") >= self.settings.min_reliability + margin)
        )

    def accept(self, ranked: pl.DataFrame, eligible: pl.Expr) -> pl.DataFrame:
        """Mark the best of the eligible patterns as `accepted`."""
        return ranked.with_columns(accepted=eligible & (eligible.cum_sum() <= self.settings.accept))

    def _either_way(self, pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.select(PAIR)
        return pl.concat([pairs, swapped(pairs)]) if self.relation.symmetric else pairs
