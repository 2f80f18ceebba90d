"""The confidence model: a logistic regression for each relation, stored as readable JSON."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Relation
from ontokb.files.atomic import replacing
from ontokb.score.evidence import INFERRED
from ontokb.score.features import Values, features
from ontokb.score.learners import Filter, Shares, vector

DEFAULTS = Path(__file__).with_name("confidence.json")
EVERY = "all"

STRATUM = (
    pl.when(INFERRED).then(pl.col("relation") + " inferred").otherwise("relation").alias("stratum")
)
"""The relation, with inferred edges set apart: they go wrong in other ways."""
_RELIABILITY = (pl.col("reliability") * 100).round().cast(pl.Int64)
RULE = pl.format("{} {} {}%", "subject_lang", pl.col("patterns").list.first(), _RELIABILITY).alias(
    "rule"
)
"""An edge's best rule. What was learned of a rule lapses when its stated reliability changes."""

_CAUSES = 3
_LEAST_CAUSE = 0.1  # in log odds


class Examples(NamedTuple):
    """Edges as a model sees them."""

    rows: pl.DataFrame
    """`lang`, `stratum` and `rule`."""
    values: Values

    def take(self, which: NDArray[np.bool_]) -> Examples:
        return Examples(self.rows.filter(which), self.values[which])

    def strata(self) -> list[tuple[str, str, NDArray[np.uint32]]]:
        """Each language and stratum, with the positions of its edges."""
        keyed = self.rows.select("lang", "stratum").with_row_index()
        groups = keyed.partition_by("lang", "stratum", as_dict=True)
        return [(key[0], key[1], group["index"].to_numpy()) for key, group in groups.items()]

    @staticmethod
    def joined(parts: list[Examples]) -> Examples:
        return Examples(pl.concat(p.rows for p in parts), np.vstack([p.values for p in parts]))


class Model(BaseModel):
    """An edge's log odds are its features times the sum of three sets of weights, and its rule's.

    The sets are those for `all`, its language and its stratum, so that a language, relation or rule
    that the model has never seen is scored by what holds for the rest.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    about: str
    weights: dict[str, dict[str, float]]
    rules: dict[str, float] = {}
    filters: dict[str, Filter] = {}
    """Strata for which one of Costa's learners takes the regression's place."""

    @classmethod
    def prior(cls) -> Self:
        about = "Prior weights, set by judgement and fitted to no labels."
        return cls(about=about, weights={EVERY: {f.name: f.prior for f in features() if f.prior}})

    @classmethod
    def of(cls, kb_folder: Path, source: str) -> Self:
        """A source's own calibration, or else the shipped model."""
        own = calibration_file(kb_folder, source)
        return cls.load(own if own.exists() else DEFAULTS)

    @classmethod
    def load(cls, path: Path = DEFAULTS) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
            fix = "Mend it, or run `ontokb calibrate NAME --reset`"
            raise OntokbError(f"not a confidence model: {fault}. {fix}", path) from None

    def save(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as partial:
            partial.write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")

    def odds(self, examples: Examples) -> NDArray[np.float64]:
        """The regression's log odds that each edge is right."""
        effects = examples.rows["rule"].replace_strict(
            self.rules, default=0, return_dtype=pl.Float64
        )
        odds = effects.fill_null(0).to_numpy(writable=True)
        for lang, stratum, index in examples.strata():
            values = examples.values[index] if len(index) < len(odds) else examples.values
            odds[index] += np.einsum("ij,j->i", values, self._weights(lang, stratum))
        return odds

    def confidence(self, examples: Examples) -> Shares:
        shares = logistic(self.odds(examples))
        for stratum, learner in self.filters.items():
            own = (examples.rows["stratum"] == stratum).to_numpy()
            shares[own] = learner.predict(examples.values[own])
        return shares.round(4)

    def causes(
        self, values: Values, lang: str, stratum: str, relation: Relation
    ) -> list[pl.Series]:
        """For edges of one stratum, the features that moved them most, in words. Some are null."""
        if stratum in self.filters:
            fitted = (
                f"confidence comes from the source's own {self.filters[stratum].learner} filter"
            )
            return [pl.repeat(fitted, len(values), eager=True)]
        weights = self._weights(lang, stratum)
        roles = _roles(relation)
        texts = [
            f"{'+' if weight * sign > 0 else '-'} {text.format_map(roles)}" if text else None
            for feature, weight in zip(features(), weights, strict=True)
            for sign, text in ((1, feature.high), (-1, feature.low))
        ]
        sayings = pl.Series([*texts, None], dtype=pl.String)
        sayable = np.abs(weights) * [bool(feature.high) for feature in features()]
        sizes = np.abs(values, order="C")
        sizes *= sayable.astype(np.float32)
        rows, causes = np.arange(len(values)), []
        for _ in range(_CAUSES):
            best = sizes.argmax(axis=1)
            saying = 2 * best + (values[rows, best] < 0)
            causes.append(
                sayings.gather(np.where(sizes[rows, best] < _LEAST_CAUSE, len(texts), saying))
            )
            sizes[rows, best] = 0
        return causes

    def _weights(self, lang: str, stratum: str) -> NDArray[np.float64]:
        parts = [vector(self.weights.get(name, {})) for name in (EVERY, lang, stratum)]
        total: NDArray[np.float64] = np.sum(parts, axis=0)
        return total


def calibration_file(kb_folder: Path, source: str) -> Path:
    """Named by a digest, since a source's name may be any text."""
    return kb_folder / "calibrations" / f"{sha256(source.encode()).hexdigest()[:16]}.json"


def logistic(odds: NDArray[np.float64]) -> Shares:
    shares: Shares = (1 + np.tanh(odds / 2)) / 2
    return shares


def _roles(relation: Relation) -> dict[str, str]:
    """What to call a relation's arguments."""
    if relation.subject == relation.object:
        return {"subject": "one term", "object": "one term"}
    roles = {"subject": relation.subject, "object": relation.object}
    return {side: f"the {side if ' ' in role else role}" for side, role in roles.items()}
