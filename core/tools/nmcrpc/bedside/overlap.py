"""Whether men like this one were given both treatments. If not, the two cannot be compared."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Flags, Floats
from ....models.model import Arrays
from ....patients.batch import Patients
from .features import VisitFeature, latest_visit, standardise
from .treatments import ADT, ARMS, INTENSIFIED

LEAST_CHANCE = 0.02


def unlike(
    features: Sequence[VisitFeature], arrays: Arrays, patients: Patients
) -> dict[str, Flags]:
    """For each arm, the men who are unlike anyone in it.

    A man is, if he had under a 2% chance of that treatment, or has a value outside its range.
    """
    design = standardise(latest_visit(features, patients), arrays["overlap_scaling"])
    chance = chance_of_intensified(design, arrays["overlap_coefficients"])
    rare = {ADT: 1 - chance < LEAST_CHANCE, INTENSIFIED: chance < LEAST_CHANCE}
    return {
        arm: rare[arm] | ((design < low) | (design > high)).any(axis=1)
        for arm, (low, high) in zip(ARMS, arrays["overlap_ranges"], strict=True)
    }


def chance_of_intensified(design: Floats, coefficients: Floats) -> Floats:
    """The propensity score. The first coefficient is the intercept."""
    chance: Floats = 0.5 + 0.5 * np.tanh((coefficients[0] + design @ coefficients[1:]) / 2)
    return chance
