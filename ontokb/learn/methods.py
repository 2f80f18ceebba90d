"""The published learners, each as its four parts."""

from functools import partial

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.learn import drift, senses, spaces
from ontokb.learn.framework import Learner
from ontokb.learn.paths import Paths, Verbs
from ontokb.learn.strategies import best_pattern, direct, indirect, iterative
from ontokb.learn.surface import Surface


def pair_reliability() -> pl.Expr:
    """Espresso's `r(i)`: the sum over its patterns of `pmi / max pmi * r(p)`, up to a constant."""
    return (pl.col("weight") * pl.col("score")).sum()


def anchor_frequency() -> pl.Expr:
    return pl.col("count").sum()


METHODS = {
    "lmi": Learner(Surface, spaces.pairs, spaces.lmi, indirect),
    "mi": Learner(Surface, spaces.pairs, spaces.mi, indirect),
    "hearst": Learner(Surface, spaces.pairs, spaces.shared, indirect),
    "ravichandran-hovy": Learner(
        Surface, spaces.pairs, spaces.precision, partial(iterative, rating=best_pattern)
    ),
    "espresso": Learner(
        Surface,
        spaces.pair_associations,
        spaces.reliability,
        partial(iterative, rating=pair_reliability, guard=drift.like_the_seeds),
    ),
    "tease": Learner(
        Paths,
        spaces.pairs,
        spaces.shared,
        partial(iterative, rating=anchor_frequency, guard=drift.characteristic),
    ),
    "dirt": Learner(Paths, spaces.fillers, spaces.slot_overlap, direct),
    "glickman-dagan": Learner(Verbs, spaces.rare_pairs, spaces.shared_weight, direct),
    "wordnet": Learner(
        Surface, senses.senses, senses.path_similarity, partial(direct, threshold=0.4)
    ),
}


def learner_of(method: str | Learner) -> Learner:
    if isinstance(method, Learner):
        return method
    if method.lower() not in METHODS:
        raise OntokbError(f"there is no method {method!r}. Choose {', '.join(METHODS)}")
    return METHODS[method.lower()]
