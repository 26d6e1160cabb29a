"""Cox's partial likelihood, its derivatives and its baseline hazard.

Hand-written for speed: selecting variables takes hundreds of small fits, and boosting needs the
gradient in every round. The `fitters` benchmark sets it beside lifelines and scikit-survival.
"""

import numpy as np

from ..arrays import Floats
from ..models.model import Arrays
from .outcomes import Outcomes, still_followed

MOST_STEPS = 50
STEP_TOLERANCE = 1e-8


class PartialLikelihood:
    """The likelihood of a design matrix's coefficients, with Efron's rule for tied deaths.

    Without `efron`, the rule is Breslow's. With `fine_gray`, a patient who had the competing event
    stays at risk, weighted by her chance of still being followed (Fine and Gray, 1999).
    """

    def __init__(
        self, design: Floats, outcomes: Outcomes, efron: bool = True, fine_gray: bool = False
    ) -> None:
        if not np.isfinite(design).all() or not np.isfinite(outcomes.time).all():
            raise ValueError("A Cox model needs finite values.")
        self._order = np.lexsort((~outcomes.event, outcomes.time))
        self._design, outcomes = design[self._order], outcomes.take(self._order)
        self._deaths = np.flatnonzero(outcomes.event)
        self._death_times = outcomes.time[self._deaths]
        # Deaths sort first within a time, so the tied ones are the rows from `first` to `past`.
        tie_start = np.searchsorted(self._death_times, self._death_times)
        tie_stop = np.searchsorted(self._death_times, self._death_times, side="right")
        self._first, self._past = self._deaths[tie_start], self._deaths[tie_stop - 1] + 1
        place_in_tie = (np.arange(len(self._deaths)) - tie_start) / (tie_stop - tie_start)
        self._gone = place_in_tie if efron else np.zeros_like(place_in_tie)
        # At a later death she weighs her own entry in the first, times the death's in the second.
        self._fine_gray_weights: tuple[Floats, Floats] | None = None
        if fine_gray and outcomes.competing is not None:
            followed = still_followed(outcomes, outcomes.time, before=True)
            self._fine_gray_weights = outcomes.competing / followed, followed[self._deaths]

    def value(self, coefficients: Floats) -> float:
        return self._value(self._design @ coefficients)

    def value_of_score(self, score: Floats) -> float:
        """For any log hazard ratios, such as a boosted model's, in place of the design's."""
        return self._value(score[self._order])

    def residuals(self, score: Floats) -> Floats:
        """The gradient of `value_of_score`: each patient's deaths, less those expected."""
        ratio, residuals = np.exp(score[self._order]), np.empty(len(score))
        residuals[self._order] = -ratio * self._exposure(self._steps(ratio))
        residuals[self._order[self._deaths]] += 1
        return residuals

    def hazard(self, score: Floats, months: Floats) -> Floats:
        """The cumulative hazard at a score of 0."""
        return self._by_month(self._steps(np.exp(score[self._order])), months)

    def baseline(self, coefficients: Floats, months: Floats) -> Arrays:
        """That hazard, its variance were the coefficients certain, and its gradient in them."""
        _, steps, means = self._at_deaths(coefficients)
        return {
            "hazard": self._by_month(steps, months),
            "hazard_variance": self._by_month(steps**2, months),
            "hazard_gradient": self._by_month(-steps[:, None] * means, months),
        }

    def slopes(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The gradient, and the information: the negative Hessian."""
        ratio, steps, means = self._at_deaths(coefficients)
        expected = ratio * self._exposure(steps)
        gradient = self._design[self._deaths].sum(axis=0) - means.sum(axis=0)
        return gradient, (self._design.T * expected) @ self._design - means.T @ means

    def maximise(self, ridge: float | Floats) -> tuple[Floats, Floats]:
        """Coefficients and their covariance, by Newton's method with step halving.

        `ridge` is the precision of a normal prior on each coefficient. Any positive value keeps
        the answer finite when a column is constant, repeated, or has no deaths.
        """
        if not len(self._deaths):
            raise ValueError("A Cox model needs at least one event.")
        coefficients = np.zeros(self._design.shape[1])

        def objective(at: Floats) -> float:
            return self.value(at) - float(ridge * at @ at) / 2

        for _ in range(MOST_STEPS):
            gradient, information = self.slopes(coefficients)
            covariance = np.linalg.inv(information + ridge * np.eye(len(coefficients)))
            step = covariance @ (gradient - ridge * coefficients)
            if np.abs(step).max(initial=0) < STEP_TOLERANCE:
                break
            floor = objective(coefficients) - 1e-8
            while not objective(coefficients + step) >= floor:
                step /= 2
            coefficients = coefficients + step
        return coefficients, covariance.astype(float)

    # From here on, patients are in order of time.

    def _value(self, score: Floats) -> float:
        return float(score[self._deaths].sum() + np.log(self._steps(np.exp(score))).sum())

    def _steps(self, ratio: Floats) -> Floats:
        """At each death, the rise in baseline hazard."""
        return 1 / self._sum_at_risk(ratio[:, None])[:, 0]

    def _at_deaths(self, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        """Hazard ratios, the steps, and the mean design row of those at risk at each death."""
        ratio = np.exp(self._design @ coefficients)
        steps = self._steps(ratio)
        return ratio, steps, self._sum_at_risk(ratio[:, None] * self._design) * steps[:, None]

    def _exposure(self, steps: Floats) -> Floats:
        """The baseline hazard that each patient met."""
        size = len(self._order) + 1
        joining = np.bincount(self._first, steps * (1 - self._gone), size)
        exposure: Floats = (joining + np.bincount(self._past, steps * self._gone, size)).cumsum()
        if self._fine_gray_weights:
            stays, followed = self._fine_gray_weights
            later = np.bincount(self._first, steps * followed, size)[::-1].cumsum()[-2::-1]
            exposure[:-1] += stays * later
        return exposure[:-1]

    def _by_month(self, rises: Floats, months: Floats) -> Floats:
        """A death at time 0 counts just after it, so that every curve starts at 1."""
        deaths = np.searchsorted(self._death_times, months, side="right")
        return np.insert(rises.cumsum(axis=0), 0, 0, axis=0)[np.where(months > 0, deaths, 0)]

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
