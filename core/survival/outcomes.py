"""Censored follow-up, and the Kaplan-Meier estimates that every metric builds on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Integers

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Outcomes:
    """Each patient's months of follow-up, and whether it ended in the event."""

    time: Floats
    event: Flags

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Integers | Flags) -> Self:
        return type(self)(self.time[rows], self.event[rows])

    def until(self, horizon: float) -> Self:
        """The same patients, censored at the horizon."""
        return type(self)(np.minimum(self.time, horizon), self.event & (self.time <= horizon))


@dataclass(frozen=True)
class ObservedSurvival:
    survival: Floats
    low: Floats
    high: Floats


def _life_table(outcomes: Outcomes) -> tuple[Floats, Floats, Floats, Floats]:
    """The distinct times, and the numbers at risk, with the event and censored at each."""
    times, place = np.unique(outcomes.time, return_inverse=True)
    leaving = np.bincount(place).astype(float)
    events = np.bincount(place, weights=outcomes.event).astype(float)
    return times, leaving[::-1].cumsum()[::-1], events, leaving - events


def kaplan_meier(outcomes: Outcomes, at: Floats) -> ObservedSurvival:
    """Observed survival at the given times, with Greenwood's 95% interval on the log-log scale."""
    times, at_risk, events, _ = _life_table(outcomes)
    step = np.searchsorted(times, at, side="right")
    survival = np.append(1.0, np.cumprod(1 - events / at_risk))[step]
    greenwood = events / (at_risk * np.maximum(at_risk - events, 1))
    low, high = log_log_interval(survival, np.append(0.0, np.cumsum(greenwood))[step])
    return ObservedSurvival(survival, low, high)


def log_log_interval(survival: Floats, variance_of_log: Floats) -> tuple[Floats, Floats]:
    """A 95% interval that stays between 0 and 1, from the variance of log(survival)."""
    hazard = -np.log(np.clip(survival, 1e-300, 1 - 1e-12))
    stretch = np.exp(np.minimum(Z_95 * np.sqrt(np.maximum(variance_of_log, 0)) / hazard, 50))
    return survival**stretch, survival ** (1 / stretch)


def censoring_weights(outcomes: Outcomes, horizon: float) -> Floats:
    """Inverse-probability weights that let those with a known state at the horizon stand for all.

    A patient censored by the horizon weighs 0. At a tied time the event comes first, and weighs
    1 / G(time), as in scikit-survival.
    """
    times, at_risk, events, censored = _life_table(outcomes)
    followed = np.append(1.0, np.cumprod(1 - censored / np.maximum(at_risk - events, 1)))
    chance = followed[np.searchsorted(times, np.minimum(outcomes.time, horizon), side="right")]
    known = (outcomes.event | (outcomes.time > horizon)) & (chance > 0)
    weights: Floats = np.divide(1.0, chance, out=np.zeros(len(outcomes)), where=known)
    return weights
