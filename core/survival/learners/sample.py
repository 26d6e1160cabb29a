"""What every learner is given."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Integers
from ..folds import stratified_folds
from ..likelihood import PartialLikelihood
from ..outcomes import Outcomes

INNER_FOLDS = 5
_MOST_STEPS, _EVENTS_IN_A_STEP = 20, 15


@dataclass(frozen=True)
class Sample:
    """Complete, standardised features; follow-up that ends by the last of `months`."""

    x: Floats
    outcomes: Outcomes
    months: Floats
    seed: int

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Integers | Flags) -> Self:
        return replace(self, x=self.x[rows], outcomes=self.outcomes.take(rows))

    def only(self, columns: Integers) -> Self:
        return replace(self, x=np.ascontiguousarray(self.x[:, columns]))

    def split(self, fold: int = 0) -> tuple[Self, Self]:
        """Rows to fit to, and a stratified fifth of them to tune on."""
        held_out = stratified_folds(self.outcomes, INNER_FOLDS, self.seed) == fold
        return self.take(~held_out), self.take(held_out)

    def breslow(self) -> PartialLikelihood:
        """Cox's likelihood, with Breslow's rule for ties as in scikit-survival."""
        return PartialLikelihood(self.x, self.outcomes, efron=False)

    def steps(self) -> Integers:
        """The place among `months` at which each patient leaves, for discrete-time learners.

        An event moves to the end of its step and a censoring to the nearer end. Moving every
        censoring back, as is usual, would overstate the risk.
        """
        time, middles = self.outcomes.time, (self.months[:-1] + self.months[1:]) / 2
        end_of_step = np.maximum(np.searchsorted(self.months, time), 1)
        return np.where(self.outcomes.event, end_of_step, np.searchsorted(middles, time))

    def labels(self, time: Floats | Integers | None = None) -> NDArray[Any]:
        """Follow-up in scikit-survival's form."""
        columns = [self.outcomes.event, self.outcomes.time if time is None else time]
        return np.rec.fromarrays(columns, dtype=[("event", bool), ("time", float)]).view(np.ndarray)


def time_steps(outcomes: Outcomes, last_month: float) -> Floats:
    """Months from 0 to the last, with about as many events in each step."""
    times = outcomes.time[outcomes.until(last_month).event]
    steps = int(np.clip(len(times) // _EVENTS_IN_A_STEP, 2, _MOST_STEPS))
    inner = np.quantile(times, np.arange(1, steps) / steps).round(1)
    return np.union1d(inner[inner < last_month], [0, last_month])
