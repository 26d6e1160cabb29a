"""A model's measured performance, as DataFrames of numbers."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from ..models.card import Card
from ..models.validation import Estimate, GroupCheck, ScoreValidation, Validation

_SURVIVAL_MEASURES = ("c_index", "antolini_c", "auc", "brier", "observed_over_expected", "slope")
_SCORE_MEASURES = ("r2", "r2_mid", "coverage", "bias", "slope")
_GROUP_COLUMNS = ["group", "patients", "events", "predicted", "observed", "low", "high"]


class Performance:
    """Each table ends with the `model` and its `basis`, and is empty if nothing was measured."""

    def __init__(
        self, card: Card, curves: Validation | None, scores: Sequence[ScoreValidation]
    ) -> None:
        self.card, self._curves, self._scores = card, curves, scores

    @property
    def metrics(self) -> pd.DataFrame:
        """Each measure's `value`, and its 95% interval from `low` to `high`.

        Higher is better for `c_index`, `antolini_c`, `auc`, `r2` and `r2_mid`, and lower for
        `brier`. `observed_over_expected` and `slope` are best at 1, and `bias` at 0. A model of
        scores has these for each outcome.
        """
        names = _SCORE_MEASURES if self.card.outcomes else _SURVIVAL_MEASURES
        rows = [
            (outcome, name, *_value_and_interval(getattr(test, name)))
            for outcome, test in self._tests()
            for name in names
        ]
        return self._frame(rows, ["measure", "value", "low", "high"])

    @property
    def calibration(self) -> pd.DataFrame:
        """Predicted and observed survival or score, in groups of patients by their prediction."""
        return self._checks((o, check) for o, test in self._tests() for check in test.calibration)

    @property
    def subgroups(self) -> pd.DataFrame:
        """The same, in groups such as by stage."""
        return self._checks((o, check) for o, test in self._tests() for check in test.groups)

    @property
    def decision_curve(self) -> pd.DataFrame:
        """The net benefit of acting on a risk at or above each threshold. Higher is better."""
        rows = []
        if self._curves:
            curve = self._curves.decision
            points = zip(curve.thresholds, curve.model, curve.everyone, strict=True)
            rows = [(None, *point) for point in points]
        return self._frame(rows, ["threshold", "net_benefit", "net_benefit_of_everyone"])

    def _tests(self) -> list[tuple[str | None, Validation | ScoreValidation]]:
        if self._curves:
            return [(None, self._curves)]
        return [(test.outcome, test) for test in self._scores]

    def _checks(self, checks: Iterable[tuple[str | None, GroupCheck]]) -> pd.DataFrame:
        rows = [
            (outcome, c.label, c.patients, c.events, c.predicted, *_value_and_interval(c.observed))
            for outcome, c in checks
        ]
        return self._frame(rows, _GROUP_COLUMNS)

    def _frame(self, rows: Sequence[tuple[Any, ...]], columns: list[str]) -> pd.DataFrame:
        """Each row begins with its outcome, which is None for survival."""
        frame = pd.DataFrame(rows, columns=["outcome", *columns]).set_index(["outcome", columns[0]])
        if not self.card.outcomes:
            frame = frame.droplevel("outcome")
        return frame.assign(model=self.card.name, basis=self.card.basis)


def _value_and_interval(figure: Estimate | float | None) -> tuple[float | None, ...]:
    if isinstance(figure, Estimate):
        return figure.value, figure.low, figure.high
    return figure, None, None
