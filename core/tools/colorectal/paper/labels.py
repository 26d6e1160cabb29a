"""Yearly labels from censored follow-up."""

import numpy as np

from ....arrays import Flags, Floats
from ....survival.outcomes import Outcomes, censoring_weights, kaplan_meier


def _seen_alive(outcomes: Outcomes) -> Outcomes:
    """A patient censored at exactly 60 months is known to have lived five years."""
    return Outcomes(outcomes.time + 1e-6 * ~outcomes.event, outcomes.event)


def labels(outcomes: Outcomes, month: float) -> tuple[Flags, Floats]:
    """Who was alive, and weights by which those with a known state stand for the censored too."""
    seen = _seen_alive(outcomes)
    return seen.time > month, censoring_weights(seen, month)


def chance_alive(outcomes: Outcomes, months: Floats) -> Floats:
    """Patients by months: 1 or 0 where known, and Kaplan-Meier's chance after a censoring."""
    time = _seen_alive(outcomes).time
    at_exit = np.maximum(kaplan_meier(outcomes, time).survival, 1e-12)
    onwards = kaplan_meier(outcomes, months).survival / at_exit[:, None] * ~outcomes.event[:, None]
    return np.where(time[:, None] > months, 1.0, onwards)


def hybrid_sample(alive: Flags, weights: Floats, rng: np.random.Generator) -> Floats:
    """How often each patient is drawn, when both classes are drawn to half of the total."""
    counts = np.zeros(len(alive))
    for rows in (alive, ~alive):
        counts[rows] = rng.multinomial(len(alive) // 2, weights[rows] / weights[rows].sum())
    return counts
