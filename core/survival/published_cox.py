"""A Cox model as a paper prints it: coefficients, centring and some baseline survival."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from ..arrays import Floats
from ..models.card import Card
from ..models.check_model import check_condition, require
from ..models.cohort import Grouping, Spread
from ..models.model import Arrays
from ..models.recalibration import Positive
from ..models.results import Curves
from ..models.unknowns import Unknowns
from ..patients.batch import Patients, meets
from ..patients.inputs import Condition, Input
from ..record import Record
from .cox import Cox

KIND = "published-cox"
# Published shares are rounded.
_SHARES_OFF_BY = 0.02


class _Finite(Record):
    model_config = ConfigDict(allow_inf_nan=False)


class Effect(_Finite):
    """One row of the paper's table. It is 0 for patients who do not meet `where`.

    For the others it is 1, or the number `of` as (x - centre) / per, or log(x / centre) / per.
    With `at_least` or `below`, it is 1 inside that band of the number and 0 outside.
    """

    where: Condition = {}
    of: str | None = None
    centre: float | None = None
    per: Positive = 1
    log: bool = False
    at_least: float | None = None
    below: float | None = None
    coefficient: float | None = None
    hazard_ratio: Positive | None = None
    # Of the coefficient.
    standard_error: Positive | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        one_size = (self.coefficient is None) != (self.hazard_ratio is None)
        require(one_size, "give either coefficient or hazard_ratio")
        require(self.where or self.of, "give where, of, or both")
        require(self.of or not self.is_band, "a band needs the number that it is of")
        require(self.band[0] < self.band[1], "at_least must be less than below")
        if self.of and not self.is_band:
            # Left out, it would silently be 0, and every figure wrong.
            require(self.centre is not None, "give the centre: the baseline patient's value")
            require(not self.log or (self.centre or 0) > 0, "a logarithm's centre must be over 0")
        else:
            unscaled = (self.centre, self.per, self.log) == (None, 1, False)
            require(unscaled, "centre, per and log are only for a number that is not in bands")
        return self

    @property
    def is_band(self) -> bool:
        return self.at_least is not None or self.below is not None

    @property
    def band(self) -> tuple[float, float]:
        low = -math.inf if self.at_least is None else self.at_least
        return low, math.inf if self.below is None else self.below

    @property
    def log_ratio(self) -> float:
        return math.log(self.hazard_ratio) if self.hazard_ratio else self.coefficient or 0

    def column(self, inputs: list[Input], patients: Patients) -> Floats:
        applies: Floats = meets(self.where, inputs, patients).astype(float)
        if self.of is None:
            return applies
        values = patients[self.of]
        if self.centre is None:
            return np.where((self.band[0] <= values) & (values < self.band[1]), applies, 0)
        distance: Floats = np.log(values / self.centre) if self.log else values - self.centre
        return applies * distance / self.per


class Point(_Finite):
    month: Annotated[int, Field(gt=0)]
    survival: Annotated[float, Field(gt=0, le=1)]
    standard_error: Annotated[float, Field(ge=0)] | None = None


class Formula(_Finite):
    """S(t | x) = baseline(t) ^ exp(the sum of the effects - mean_linear_predictor)."""

    effects: Annotated[list[Effect], Field(min_length=1)]
    baseline: Annotated[list[Point], Field(min_length=1)]
    # For a baseline that is the average patient's.
    mean_linear_predictor: float = 0
    # Of the coefficients, in the order of the effects.
    covariance: list[list[float]] | None = None
    # By input and then by value: the share of the paper's patients. It lets the input be unknown.
    shares: dict[str, dict[str, Annotated[float, Field(ge=0)]]] = {}

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        months, survival = np.array([(point.month, point.survival) for point in self.baseline]).T
        require((np.diff(months) > 0).all(), "baseline: the months must rise")
        require((np.diff(survival) <= 0).all(), "baseline: survival cannot rise")
        of_effects = [effect.standard_error is not None for effect in self.effects]
        if self.covariance is not None:
            require(not any(of_effects), "give either the effects' standard_error or covariance")
            require(_is_covariance(self.covariance, len(self.effects)), _NO_COVARIANCE)
        errors = [point.standard_error is not None for point in self.baseline]
        errors += of_effects if self.covariance is None else [True]
        # Without the baseline's, the range of a patient like the baseline's would have no width.
        require(
            all(errors) or not any(errors),
            "standard_error: a range needs one for each effect and for each point of the "
            "baseline. Give all or none",
        )
        # The range measures each effect from 0, and would be far too wide.
        require(
            not (self.has_range and self.mean_linear_predictor),
            "mean_linear_predictor: it cannot go with standard errors. Leave them out, or give "
            "each number's centre, and the baseline of the patient in whom every effect is 0",
        )
        return self

    @property
    def has_range(self) -> bool:
        return self.baseline[0].standard_error is not None

    @property
    def inputs(self) -> list[str]:
        names = (name for effect in self.effects for name in (*effect.where, effect.of) if name)
        return list(dict.fromkeys(names))

    def arrays(self) -> Arrays:
        """As a fitted Cox model holds them. The hazard is constant between the given months."""
        known = [0, *(point.month for point in self.baseline)]
        months, scale = np.arange(known[-1] + 1), math.exp(-self.mean_linear_predictor)
        hazard = [0, *(-math.log(point.survival) for point in self.baseline)]
        errors = [0, *((point.standard_error or 0) / point.survival for point in self.baseline)]
        # A cumulative hazard's variance cannot fall, though rounding may make it seem to.
        variance = np.maximum.accumulate(np.square(errors))
        independent = np.diag([(effect.standard_error or 1) ** 2 for effect in self.effects])
        coefficients = np.array([effect.log_ratio for effect in self.effects])
        return {
            "coefficients": coefficients,
            "covariance": np.array(self.covariance or independent),
            "hazard": scale * np.interp(months, known, hazard)[None],
            "hazard_variance": scale**2 * np.interp(months, known, variance)[None],
            "hazard_gradient": np.zeros((1, len(months), len(coefficients))),
        }


_NO_COVARIANCE = (
    "covariance: it must have a row and a column for each effect, and be symmetric and positive "
    "definite"
)


def _is_covariance(rows: list[list[float]], size: int) -> bool:
    if [len(row) for row in rows] != [size] * size:
        return False
    return bool(np.allclose(rows, np.transpose(rows)) and np.linalg.eigvalsh(rows).min() > 0)


class PublishedCox:
    """The card's structure is the formula, and there are no arrays."""

    def __init__(self, card: Card, arrays: Arrays) -> None:
        self._formula, self._inputs = Formula.model_validate(card.structure), card.inputs
        self.inputs = self._formula.inputs
        _check_against(card, self._formula)
        spreads = {
            field.name: _spread(field, self._formula.shares[field.name])
            for field in card.inputs
            if field.name in self._formula.shares
        }
        self._cox = Cox(self, Grouping(), self._formula.arrays(), Unknowns(Grouping(), [spreads]))

    def matrix(self, patients: Patients) -> Floats:
        return np.column_stack([e.column(self._inputs, patients) for e in self._formula.effects])

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        return self._cox.predict(patients, months, survived, interval and self._formula.has_range)


def _check_against(card: Card, formula: Formula) -> None:
    fields = {field.name: field for field in card.inputs}
    require(
        formula.baseline[-1].month >= card.last_month, "cox.baseline: it ends before last_month"
    )
    for number, effect in enumerate(formula.effects, 1):
        place = f"cox.effects.{number}"
        check_condition(effect.where, card.inputs, f"{place}.where")
        known = all(None not in values for values in effect.where.values())
        require(known, f"{place}.where: an unknown is averaged over, and has no effect of its own")
        if effect.of:
            field = fields.get(effect.of)
            if field is None or field.kind != "number":
                raise ValueError(f"{place}.of: {effect.of} is not one of the numbers in inputs")
            require(not effect.log or field.minimum > 0, f"{place}.log: the minimum must be over 0")
    for name in formula.shares:
        require(name in formula.inputs, f"cox.shares.{name}: no effect uses this input")
    for name in formula.inputs:
        may_be_empty = fields[name].optional or fields[name].asked_when
        require(name in formula.shares or not may_be_empty, f"cox.shares.{name}: it is missing")


def _spread(field: Input, shares: dict[str, float]) -> Spread:
    total = sum(shares.values())
    try:
        require(abs(total - 1) <= _SHARES_OFF_BY, f"they add up to {total:g}, and not to 1")
        values = [field.read(value) for value in shares]
        require(not np.isnan(values).any(), "leave out the patients in whom it was unknown")
    except ValueError as error:
        raise ValueError(f"cox.shares.{field.name}: {error}") from None
    return Spread(values=values, shares=[share / total for share in shares.values()])
