"""Learners side by side, on the same seeds and held-out pairs."""

import time
from collections.abc import Mapping
from dataclasses import replace
from zlib import crc32

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.learn.framework import Learner, Study
from ontokb.learn.text import PAIR


def split(pairs: pl.DataFrame, held_share: float = 0.4) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Seeds, and held-out pairs that share no term with them. Pairs that would are left out."""
    # Splitting by the side that repeats most, such as the hypernyms, loses the fewest pairs.
    side = min(PAIR, key=lambda name: pairs[name].n_unique())
    terms = sorted(set(pairs[side]), key=lambda term: (crc32(term.encode()), term))
    is_held = pl.col(side).is_in(terms[: round(held_share * len(terms))])
    seeds = pairs.filter(~is_held)
    return seeds, apart(pairs.filter(is_held), seeds)


def apart(pairs: pl.DataFrame, seeds: pl.DataFrame) -> pl.DataFrame:
    """The pairs that share no term with the seeds."""
    used = pl.concat([seeds[side] for side in PAIR]).implode()
    return pairs.filter(~pl.any_horizontal(pl.col(PAIR).is_in(used)))


def trial(study: Study, learners: Mapping[str, Learner], held: pl.DataFrame | None) -> pl.DataFrame:
    """For each learner, how its accepted patterns do on the held-out pairs that share a sentence.

    `recall` is the share of those that they join. `precision` is how often they give the listed
    partner of a held-out term, which is too low by as much as the list is incomplete.
    """
    text = study.text
    seeds, held = (
        (study.seeds, apart(held, study.seeds)) if held is not None else split(study.seeds)
    )
    held = text.meetings(held).select(PAIR).unique()
    if held.is_empty():
        raise OntokbError(
            "no held-out pair shares a sentence, and no term with the seeds: add pairs"
        )
    rows = []
    for name, learner in learners.items():
        started = time.perf_counter()
        own = replace(study, learner=learner, seeds=seeds)
        accepted = learner.rule(own).patterns.filter("accepted").select("pattern")
        seconds = time.perf_counter() - started
        links = own.links(held)
        counts = own.forms.census(accepted["pattern"], held)
        links = links.join(accepted, "pattern")
        right = [links.select("pattern", side).n_unique() for side in PAIR]
        claims = [int(counts[f"known_{side}"].sum()) for side in PAIR]
        shares = [hits / max(hits, n) for hits, n in zip(right, claims, strict=True) if hits or n]
        recall = links.select(pl.concat_list(PAIR).list.sort()).n_unique() / held.height
        rows.append(
            (name, accepted.height, held.height, recall, max(shares, default=None), seconds)
        )
    kinds = (pl.String, pl.Int64, pl.Int64, pl.Float64, pl.Float64, pl.Float64)
    names = ("method", "patterns", "held_out", "recall", "precision", "seconds")
    return pl.DataFrame(rows, list(zip(names, kinds, strict=True)), orient="row")
