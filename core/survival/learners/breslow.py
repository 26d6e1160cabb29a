"""Cox's partial likelihood of any risk score, and its baseline, with Breslow's rule for ties.

Boosting needs the gradient in every round, and here it is two running sums. scikit-survival's
compares every pair of patients, which takes over a second a round at 12,000.
"""

import numpy as np

from ...arrays import Floats
from ..outcomes import Outcomes


class Breslow:
    def __init__(self, outcomes: Outcomes) -> None:
        self._event = outcomes.event
        self._times, self._place = np.unique(outcomes.time, return_inverse=True)
        self._events = np.bincount(self._place, weights=outcomes.event)

    def _sums(self, values: Floats) -> Floats:
        """At each distinct time, the sum over those still followed."""
        return np.cumsum(np.bincount(self._place, weights=values)[::-1], dtype=float)[::-1]

    def _hazard(self, ratio: Floats) -> Floats:
        return np.cumsum(self._events / self._sums(ratio))

    def value(self, score: Floats) -> float:
        return float(score[self._event].sum() - self._events @ np.log(self._sums(np.exp(score))))

    def gradient(self, score: Floats) -> Floats:
        """With respect to each patient's score: the martingale residuals."""
        ratio = np.exp(score)
        return self._event - ratio * self._hazard(ratio)[self._place]

    def baseline(self, score: Floats, months: Floats) -> Floats:
        """Breslow's cumulative hazard at a score of 0. Events at month 0 count just after it."""
        hazard = np.append(0, self._hazard(np.exp(score)))
        return np.where(months > 0, hazard[np.searchsorted(self._times, months, "right")], 0)
