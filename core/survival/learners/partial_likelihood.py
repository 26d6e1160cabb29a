"""Cox's partial likelihood with Breslow's rule for ties, in time proportional to the patients.

Boosting and recursive elimination evaluate it hundreds of times. scikit-survival's boosting
gradient compares every pair of patients, which takes over a second a round at 12,000.
"""

import numpy as np

from ...arrays import Floats
from ..outcomes import Outcomes

_MOST_NEWTON_STEPS = 100


class PartialLikelihood:
    def __init__(self, outcomes: Outcomes) -> None:
        self._event = outcomes.event
        self._times, self._place = np.unique(outcomes.time, return_inverse=True)
        self._events = np.bincount(self._place, weights=outcomes.event)
        self._latest_first = np.argsort(-outcomes.time, kind="stable")
        self._at_risk = np.bincount(self._place)[::-1].cumsum()[::-1]

    def _sums(self, values: Floats) -> Floats:
        """At each distinct time, the sum over those still followed."""
        sums: Floats = values[self._latest_first].cumsum(axis=0)[self._at_risk - 1]
        return sums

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

    def _information(self, x: Floats, score: Floats) -> Floats:
        ratio, with_event = np.exp(score), self._events > 0
        means = self._sums(x * ratio[:, None])[with_event] / self._sums(ratio)[with_event, None]
        expected = ratio * self._hazard(ratio)[self._place]
        return (x.T * expected) @ x - (means.T * self._events[with_event]) @ means

    def maximise(
        self, x: Floats, ridge: float, start: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Coefficients and their standard errors, by Newton's method with step halving."""

        def objective(coefficients: Floats) -> float:
            with np.errstate(all="ignore"):
                value = self.value(x @ coefficients) - ridge / 2 * coefficients @ coefficients
            return float(value) if np.isfinite(value) else -np.inf

        coefficients = np.zeros(x.shape[1]) if start is None else start
        for _ in range(_MOST_NEWTON_STEPS):
            score = x @ coefficients
            slope = self.gradient(score) @ x - ridge * coefficients
            covariance = np.linalg.inv(self._information(x, score) + ridge * np.eye(len(slope)))
            step, before = covariance @ slope, objective(coefficients)
            if slope @ step < 1e-8:
                return coefficients + step, np.sqrt(np.diag(covariance))
            while objective(coefficients + step) < before:
                step /= 2
            coefficients = coefficients + step
        raise ArithmeticError("the Cox model did not converge")
