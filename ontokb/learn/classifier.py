"""Naming the relation of a pair, and its direction, from the patterns that join it."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.learn import spaces
from ontokb.learn.linear import NO_RELATION, Linear
from ontokb.learn.links import lowered, mirrored
from ontokb.learn.settings import Settings
from ontokb.learn.surface import Surface
from ontokb.learn.text import PAIR, Text

_SHOWN = 3
_MOST_SOUGHT, _MOST_LEARNED = 5000, 500
"""Seeds of each relation. A whole dictionary's would cost minutes."""
_BACKWARD = "<"
"""Marks the label of a relation that runs from the second term to the first."""


class Model(Protocol):
    def votes(self, links: pl.DataFrame) -> pl.DataFrame:
        """For each `subject`, `object` and `label`: its `score`, and its `patterns`, best first."""


class Cosine:
    """Benotto's: a label and a pair are both vectors over patterns, weighted by MI or LMI."""

    def __init__(self, forms: Surface, text: Text, examples: pl.DataFrame, local: bool) -> None:
        self._forms, self._local = forms, local
        self._labels = self._unit_vectors(examples, ["label"])

    def votes(self, links: pl.DataFrame) -> pl.DataFrame:
        shared = self._unit_vectors(links, list(PAIR)).join(self._labels, "pattern")
        product = pl.col("weight") * pl.col("weight_right")
        votes = shared.group_by(*PAIR, "label").agg(
            score=product.sum(),
            patterns=pl.col("pattern").sort_by(-product, "pattern"),
        )
        return votes.filter(pl.col("score") > 0)

    def _unit_vectors(self, links: pl.DataFrame, owner: list[str]) -> pl.DataFrame:
        counted = links.group_by(*owner, "pattern").agg(joint=pl.len())
        census = self._forms.census(counted["pattern"].unique(), links.clear())
        joint, weight = pl.col("joint"), pl.col("weight")
        frequency, total = (pl.col(name).clip(joint) for name in ("frequency", "total"))
        mi = spaces.mutual_information(joint, frequency, joint.sum().over(owner), total)
        weighted = counted.join(census, "pattern").with_columns(
            weight=mi * joint if self._local else mi
        )
        length = (weight**2).sum().over(owner).sqrt().clip(1e-9)
        return weighted.select(*owner, "pattern", weight / length)


MODELS: dict[str, Callable[[Surface, Text, pl.DataFrame], Model]] = {
    "linear": Linear,
    "patterns": partial(Linear, vectors=False),
    "cosine-lmi": partial(Cosine, local=True),
    "cosine-mi": partial(Cosine, local=False),
}


def _at_most(count: int, seeds: pl.DataFrame) -> pl.DataFrame:
    return seeds.filter(pl.int_range(pl.len()).shuffle(seed=0).over("label") < count)


class Classifier:
    """Trained on `subject`, `relation`, `object` rows, each of which teaches both directions."""

    def __init__(
        self,
        text: Text,
        seeds: pl.DataFrame,
        symmetric: frozenset[str],
        method: str,
        settings: Settings,
    ) -> None:
        if method not in MODELS:
            raise OntokbError(f"there is no classifier {method!r}. Choose {', '.join(MODELS)}")
        self._forms, self._symmetric = Surface(text, settings), sorted(symmetric)
        seeds = lowered(seeds).select(*PAIR, label="relation").unique(maintain_order=True)
        seeds = _at_most(_MOST_SOUGHT, seeds)
        links = self._forms.between(seeds)
        joined = seeds.join(links, PAIR, how="semi", maintain_order="left")
        links = links.join(_at_most(_MOST_LEARNED, joined), PAIR, maintain_order="left")
        if links.is_empty():
            raise OntokbError("no pattern of this corpus joins any seed, so nothing can be learned")
        for relation in sorted(set(seeds["label"]) - set(links["label"])):
            text.progress.note(f"No pattern joins a seed of {relation}, which is left out.")
        label = pl.col("label")
        inverse = pl.when(label.is_in(self._symmetric)).then(label).otherwise(_BACKWARD + label)
        examples = pl.concat([links, mirrored(links).with_columns(label=inverse)])
        self._model = MODELS[method](self._forms, text, examples)
        self._text = text

    def classify(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """A row for each pair. `relation` is null where it abstains, and `reason` says why."""
        asked = pairs.select(a="subject", b="object").hstack(lowered(pairs).select(PAIR))
        links = self._forms.between(asked.select(PAIR))
        votes = self._model.votes(links).sort(-pl.col("score").round(9), "label")
        best = votes.unique(PAIR, keep="first")
        seen = links.group_by(*PAIR, "pattern").agg(pl.col("sentence").first())
        best = best.with_columns(pattern=pl.col("patterns").list.first()).join(
            seen, [*PAIR, "pattern"]
        )
        met = seen.select(PAIR).unique().with_columns(met=True)
        table = asked.join(met, PAIR, how="left", maintain_order="left")
        best = best.filter(pl.col("label") != NO_RELATION)
        table = table.join(best, PAIR, how="left", maintain_order="left")
        label, quote = pl.col("label"), self._text.quote
        examples = [None if at is None else quote(at) for at in table["sentence"]]
        return table.select(
            "a",
            "b",
            relation=label.str.strip_prefix(_BACKWARD),
            direction=pl.when(label.is_in(self._symmetric))
            .then(pl.lit("both"))
            .when(label.str.starts_with(_BACKWARD))
            .then(pl.lit("backward"))
            .when(label.is_not_null())
            .then(pl.lit("forward")),
            score="score",
            patterns=pl.col("patterns").list.head(_SHOWN).fill_null([]),
            example=pl.Series(examples, dtype=pl.String),
            reason=pl.when(pl.col("met").is_null())
            .then(pl.lit("no pattern joins them"))
            .when(label.is_null())
            .then(pl.lit("their patterns suggest no known relation")),
        )
