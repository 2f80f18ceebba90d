"""YAPEK's three learning rules: indirect, iterative and direct."""

from collections.abc import Callable

import polars as pl

from ontokb.learn.framework import SEEDS, Outcome, Study
from ontokb.learn.links import lowered, mirrored, swapped, wording
from ontokb.learn.spaces import pair_feature
from ontokb.learn.text import PAIR

type Guard = Callable[[Study, pl.DataFrame], pl.DataFrame]
"""Keeps some of the links that a round of bootstrapping has found."""

_PROMOTED = 100
"""How many pairs each round adds to those known."""
_MARGIN = 0.1
"""How much more reliability bootstrapping asks of a pattern, since its mistakes multiply."""
_CLASSES = 50
_CLASS_SIZE = 10
_SCORE = pl.col("score")


def indirect(study: Study) -> Outcome:
    """From pairs to the patterns that join them."""
    ranked = _ranked(study, study.seeds.with_columns(score=1.0))
    return Outcome(study.accept(ranked, study.trusted()))


def iterative(study: Study, rating: Callable[[], pl.Expr], guard: Guard | None = None) -> Outcome:
    """From pairs to patterns and back, until no new pattern is trusted.

    `rating` aggregates a pair's rows in the vectors of the patterns, which have their profile.
    """
    known = study.seeds.with_columns(score=1.0)
    ranked = _ranked(study, known)
    tried, accepted = ranked.clear(), ranked.clear()
    found = study.forms.around(accepted, study.relation.type)
    pairs = rated(study, found, ranked, rating)
    for turn in range(study.settings.rounds):
        if turn:
            # Only a pair that is stated again can lead to another pattern.
            promoted = lowered(pairs).sort(pl.col("mentions") == 1, maintain_order=True)
            promoted = promoted.select(*PAIR, _SCORE / _SCORE.max().clip(1e-9))
            fresh = promoted.join(known, PAIR, how="anti", maintain_order="left")
            known = pl.concat([known, fresh.head(_PROMOTED)])
            ranked = _ranked(study, known)
        room = (study.settings.accept - accepted.height) // (study.settings.rounds - turn)
        untried = ranked.join(tried, "pattern", how="anti", maintain_order="left")
        new = untried.filter(study.trusted(_MARGIN)).head(max(room, 1))
        if new.is_empty() or accepted.height >= study.settings.accept:
            break
        links = study.forms.around(new, study.relation.type)
        links = guard(study, links) if guard else links
        # A pattern keeps the reliability that it had before its own pairs could vouch for it.
        tried = pl.concat([tried, new])
        accepted = pl.concat([accepted, new.join(links, "pattern", how="semi")])
        found = pl.concat([found, links])
        pairs = rated(study, found, _updated(ranked, accepted), rating)
    is_accepted = pl.col("pattern").is_in(accepted["pattern"].implode())
    return Outcome(_updated(ranked, accepted).with_columns(accepted=is_accepted), pairs)


def direct(study: Study, threshold: float = 0) -> Outcome:
    """From patterns to those with similar vectors.

    Each class starts from a prototype, or else a pattern that the seeds vouch for, or else one of
    the commonest.
    """
    links = study.forms.common()
    links = pl.concat([links, mirrored(links)])
    seeded = study.links(study.seeds).join(links, "pattern", how="semi", maintain_order="left")
    others = links.join(study.seeds, PAIR, how="anti", maintain_order="left")
    profile = study.profile(study.seeds, pl.concat([seeded, others])).filter(~pl.col("generic"))
    if study.prototypes:
        pivots = profile.filter(pl.col("pattern").is_in(study.prototypes))
    elif study.seeds.height:
        pivots = profile.filter(study.trusted()).sort("seeds", "pattern", descending=[True, False])
    else:
        pivots = profile.filter(pl.col("pattern").str.starts_with("X"))
        pivots = pivots.sort("frequency", "pattern", descending=[True, False])
    vectors = study.vectors(links, profile)
    probes = vectors.join(pivots.head(_CLASSES), "pattern", how="semi")
    near = study.compare(probes, vectors, profile).filter(threshold < _SCORE)
    is_pivot = pl.col("probe") == pl.col("pattern")
    near = near.sort(is_pivot, descending=True, maintain_order=True)
    # The same words the other way round are no paraphrase, so each wording counts once.
    near = near.filter(pl.struct("probe", wording()).is_first_distinct())
    classes = near.group_by("probe", maintain_order=True).head(_CLASS_SIZE)
    best = classes.group_by("pattern", maintain_order=True).agg(_SCORE.max())
    ranked = _by_score(best.join(profile, "pattern"))
    classes = classes.filter(pl.len().over("probe") > 1).rename({"probe": "class"})
    return Outcome(study.accept(ranked, ~pl.col("generic")), classes=classes)


def best_pattern() -> pl.Expr:
    """A rating: the reliability of a pair's most reliable pattern."""
    return pl.col("reliability").max()


def rated(
    study: Study, found: pl.DataFrame, profile: pl.DataFrame, rating: Callable[[], pl.Expr]
) -> pl.DataFrame:
    """The new pairs among the links, best first. Their other patterns count in their rating."""
    seeds = study.seeds
    if study.relation.symmetric:
        seeds = pl.concat([seeds, swapped(seeds)])
        backwards = pl.col("subject") > pl.col("object")
        found = pl.concat([found.filter(~backwards), swapped(found.filter(backwards))])
    firsts = found.with_columns(pair_feature().str.to_lowercase())
    firsts = firsts.unique("feature", keep="first", maintain_order=True)
    firsts = firsts.join(seeds.select(pair_feature()), "feature", how="anti")
    links = pl.concat([lowered(found), study.forms.between(lowered(firsts).select(PAIR))])
    links = links.unique([*PAIR, "sentence"], keep="first", maintain_order=True)
    vectors = study.vectors(links, profile).join(profile, "pattern")
    scores = vectors.group_by("feature").agg(score=rating().cast(pl.Float64).round(9))
    mentions = links.group_by(pair_feature()).agg(mentions=pl.len())
    pairs = firsts.join(scores, "feature").join(mentions, "feature")
    pairs = pairs.select(*PAIR, "score", "pattern", "sentence", "mentions")
    return pairs.sort("score", *PAIR, descending=[True, False, False])


def _ranked(study: Study, known: pl.DataFrame) -> pl.DataFrame:
    """The patterns of the known pairs, compared with a probe that weighs each pair by its score."""
    links = study.links(known)
    profile = study.profile(known, links)
    vectors = study.vectors(links, profile)
    scores = pl.concat([known, swapped(known)]).select(pair_feature(), weight="score")
    probe = (
        vectors.group_by("slot", "feature")
        .agg(pl.col("count").sum())
        .join(scores.unique("feature", keep="first"), "feature", how="left")
        .with_columns(pl.col("weight").fill_null(1.0), pattern=pl.lit(SEEDS))
        .with_columns(mass=pl.col("weight").sum().over("slot"))
    )
    return _by_score(study.compare(probe, vectors, profile).drop("probe").join(profile, "pattern"))


def _updated(ranked: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    return _by_score(ranked.update(accepted.select("pattern", "reliability", "opening"), "pattern"))


def _by_score(patterns: pl.DataFrame) -> pl.DataFrame:
    return patterns.sort("score", "seeds", "pattern", descending=[True, True, False])
