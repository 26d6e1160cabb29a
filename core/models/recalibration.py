"""What recalibration adds to a card. The kind, structure and arrays stay those of the origin."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ..record import Record

Positive = Annotated[float, Field(gt=0)]


def _check_covariance(covariance: list[list[float]], size: int) -> None:
    if np.shape(covariance) != (size, size) or not np.linalg.eigvalsh(covariance).min() >= -1e-9:
        raise ValueError("the covariance of a recalibration does not fit its coefficients")


class Adjustment(Record):
    """Between two knots, a patient's hazard is multiplied by exp(baseline + (slope - 1) index).

    The index is the logarithm of the origin's cumulative hazard at `index_month`, less `centre`.
    Where hazards are proportional, this is a new baseline under effects scaled by the slope.
    """

    index_month: Positive
    centre: float
    # Whole months, from 0 to the end of the curve.
    knots: list[int]
    baseline: list[float]
    slope: Positive
    # Of the baseline's entries, and then the slope.
    covariance: list[list[float]]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        pieces = np.diff(self.knots)
        if len(pieces) != len(self.baseline) or self.knots[0] != 0 or (pieces <= 0).any():
            raise ValueError("a recalibration needs rising knots from 0, and a value between each")
        _check_covariance(self.covariance, len(self.knots))
        return self


class Line(Record):
    """A value x becomes x + shift + (slope - 1) (x - centre)."""

    centre: float
    shift: float
    slope: Positive
    # Of the shift and the slope.
    covariance: list[list[float]]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        _check_covariance(self.covariance, 2)
        return self


class ScoreAdjustment(Record):
    line: Line
    # The prediction interval's reach, measured again at this site.
    margins: list[list[float]] = []
    # For the log-odds of a good outcome.
    chance: Line | None = None


class OriginalCard(Record):
    """The fields of the first model's card that a recalibration rewrites."""

    name: str
    title: str
    version: str
    basis: str
    population: str
    era: str
    last_month: float
    usual_months: list[float]
    headline_month: float | None
    notices: list[str]
    method: str
    limits: list[str]


class Recalibration(Record):
    """A second recalibration starts from the same origin, and takes the place of the first."""

    origin: OriginalCard
    curves: Adjustment | None = None
    # By outcome. Those that are not here are unchanged.
    scores: dict[str, ScoreAdjustment] = {}
