"""The forms that Costa's learned filters take, as plain data."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from ontokb.score.features import Values, features

type Shares = NDArray[np.float64]


def vector(weights: dict[str, float]) -> NDArray[np.float64]:
    """Named weights in the order of the features."""
    return np.array([weights.get(feature.name, 0.0) for feature in features()])


def _column(values: Values, name: str) -> NDArray[np.float64]:
    """A feature that a later release has dropped is unknown, and so 0."""
    return values @ vector({name: 1.0})


class Linear(BaseModel):
    learner: Literal["linear"] = "linear"
    weights: dict[str, float]

    def predict(self, values: Values) -> Shares:
        return np.clip(values @ vector(self.weights), 0, 1)


class Isotonic(BaseModel):
    """A monotonic function of one feature, through the points `x` and `y`."""

    learner: Literal["isotonic"] = "isotonic"
    feature: str
    x: list[float]
    y: list[float]

    def predict(self, values: Values) -> Shares:
        return np.interp(_column(values, self.feature), self.x, self.y)


class Tree(BaseModel):
    """A decision tree, whose leaves are confidences."""

    learner: Literal["tree"] = "tree"
    feature: str
    threshold: float
    up_to: Tree | float
    above: Tree | float

    def predict(self, values: Values) -> Shares:
        low, high = (
            b.predict(values) if isinstance(b, Tree) else b for b in (self.up_to, self.above)
        )
        return np.where(_column(values, self.feature) <= self.threshold, low, high)


Filter = Annotated[Linear | Isotonic | Tree, Field(discriminator="learner")]
