"""Cox's partial likelihood and its derivatives, for the many small fits of variable selection."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats

MOST_STEPS = 50
STEP_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Slopes:
    """The log partial likelihood's gradient, and its negative Hessian."""

    gradient: Floats
    information: Floats


@dataclass(frozen=True)
class Baseline:
    """By month: the cumulative hazard, its variance were the coefficients certain, and its
    gradient in them."""

    hazard: Floats
    variance: Floats
    gradient: Floats


class PartialLikelihood:
    """The likelihood of a design matrix's coefficients, with Efron's rule for tied deaths.

    Without `efron`, the rule is Breslow's. With `fine_gray_weights` it is Fine and Gray's. At each
    later death a patient who has left still weighs her own entry in the first array, times the
    dying patient's entry in the second.
    """

    def __init__(
        self,
        design: Floats,
        time: Floats,
        event: Flags,
        fine_gray_weights: tuple[Floats, Floats] | None = None,
        efron: bool = True,
    ) -> None:
        if not np.isfinite(design).all() or not np.isfinite(time).all():
            raise ValueError("A Cox model needs finite values.")
        order = np.lexsort((~event, time))
        self._design, self._time = design[order], time[order]
        self._deaths = np.flatnonzero(event[order])
        self._death_times = self._time[self._deaths]
        # Deaths sort first within a time, so the tied ones are the rows from `first` to `past`.
        tie_start = np.searchsorted(self._death_times, self._death_times)
        tie_stop = np.searchsorted(self._death_times, self._death_times, side="right")
        self._first, self._past = self._deaths[tie_start], self._deaths[tie_stop - 1] + 1
        self._gone = efron * (np.arange(len(self._deaths)) - tie_start) / (tie_stop - tie_start)
        self._fine_gray_weights = fine_gray_weights and (
            fine_gray_weights[0][order],
            fine_gray_weights[1][order][self._deaths],
        )

    def value(self, coefficients: Floats) -> float:
        score = self._design @ coefficients
        at_risk = self._sum_at_risk(np.exp(score)[:, None])
        return float(score[self._deaths].sum() - np.log(at_risk).sum())

    def baseline(self, coefficients: Floats, months: Floats) -> Baseline:
        steps, means = self._hazard_steps(coefficients)
        rises = np.column_stack([steps, steps**2, -steps[:, None] * means])
        totals = np.vstack([np.zeros(rises.shape[1]), rises.cumsum(axis=0)])
        by_then = totals[np.searchsorted(self._death_times, months, side="right")]
        return Baseline(by_then[:, 0], by_then[:, 1], by_then[:, 2:])

    def slopes(self, coefficients: Floats) -> Slopes:
        steps, means = self._hazard_steps(coefficients)
        size = len(self._time) + 1
        joining = np.bincount(self._first, steps * (1 - self._gone), size)
        exposure = (joining + np.bincount(self._past, steps * self._gone, size)).cumsum()[:-1]
        if self._fine_gray_weights:
            stays, followed = self._fine_gray_weights
            later = np.bincount(self._first, steps * followed, size)[::-1].cumsum()[-2::-1]
            exposure += stays * later
        expected = exposure * np.exp(self._design @ coefficients)
        return Slopes(
            self._design[self._deaths].sum(axis=0) - means.sum(axis=0),
            (self._design.T * expected) @ self._design - means.T @ means,
        )

    def maximise(self, ridge: float) -> tuple[Floats, Floats]:
        """Coefficients and their covariance, by Newton's method with step halving.

        `ridge` is the precision of a normal prior on each coefficient. Any positive value keeps
        the answer finite when a column is constant, repeated, or has no deaths.
        """
        if not len(self._deaths):
            raise ValueError("A Cox model needs at least one event.")
        coefficients = np.zeros(self._design.shape[1])

        def objective(at: Floats) -> float:
            return self.value(at) - ridge * float(at @ at) / 2

        for _ in range(MOST_STEPS):
            slopes = self.slopes(coefficients)
            covariance = np.linalg.inv(slopes.information + ridge * np.eye(len(coefficients)))
            step = covariance @ (slopes.gradient - ridge * coefficients)
            if np.abs(step).max(initial=0) < STEP_TOLERANCE:
                break
            floor = objective(coefficients) - 1e-8
            while not objective(coefficients + step) >= floor:
                step /= 2
            coefficients = coefficients + step
        return coefficients, covariance.astype(float)

    def _hazard_steps(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """At each death: the rise in baseline hazard, and the mean design row of those at risk."""
        ratio = np.exp(self._design @ coefficients)[:, None]
        steps = 1 / self._sum_at_risk(ratio)
        return steps[:, 0], self._sum_at_risk(ratio * self._design) * steps

    def _sum_at_risk(self, values: Floats) -> Floats:
        onward = np.zeros((len(values) + 1, values.shape[1]))
        np.cumsum(values[::-1], axis=0, out=onward[-2::-1])
        gone = self._gone[:, None]
        total: Floats = (1 - gone) * onward[self._first] + gone * onward[self._past]
        if self._fine_gray_weights:
            stays, followed = self._fine_gray_weights
            weighted = stays[:, None] * values
            total += followed[:, None] * (weighted.cumsum(axis=0) - weighted)[self._first]
        return total
