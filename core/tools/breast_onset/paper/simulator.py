"""Simulate women, and their follow-up, from iCARE-Lit."""

import numpy as np

from ....arrays import Floats
from ....patients.batch import Patients, count
from ....survival.outcomes import Outcomes
from ..bedside.icare import CUTS, FACTORS, LAST_AGE, SWITCH_AGE, Icare, SubModel

# As in the paper's cohort.
YOUNGEST, OLDEST = 35, 70
FOLLOW_UP_MONTHS = (95, 207)
# Where the open-ended first and last levels are taken to end. Risk is the same throughout a level.
_ENDS = {
    "menarche_age": (9, 18),
    "births": (0, 5),
    "first_birth_age": (17, 36),
    "alcohol_g_day": (0, 60),
    "bmi": (17, 40),
    "menopause_age": (36, 59),
}
_CONTINUOUS = ("alcohol_g_day", "bmi")


def draw_women(model: Icare, size: int, rng: np.random.Generator) -> Patients:
    """Women like the model's reference women, with every risk factor known.

    A younger woman's menopause and hormone therapy are those that lie ahead of her.
    """
    age = rng.integers(YOUNGEST, OLDEST + 1, size).astype(float)
    younger, older = _draw(model.under_50, size, rng), _draw(model.from_50, size, rng)
    younger |= {name: older[name] for name in ("menopause_age", "hormone_therapy")}
    women = {name: np.where(age < SWITCH_AGE, younger[name], older[name]) for name in older}
    return {"age": age} | women


def _draw(part: SubModel, size: int, rng: np.random.Generator) -> Patients:
    women = {"height_cm": rng.normal(part.mean_height, part.height_sd, size)}
    for factor, names in FACTORS.items():
        shares = part.shares[factor]
        cells = np.unravel_index(rng.choice(shares.size, size, p=shares.ravel()), shares.shape)
        for name, level in zip(names, cells, strict=True):
            if name not in CUTS:
                women[name] = level.astype(float)
                continue
            # The level after the last is the first birth of a woman who has had none.
            edges = np.array([_ENDS[name][0], *CUTS[name], _ENDS[name][1], np.nan])
            values = edges[level] + rng.random(size) * np.diff(edges)[level]
            women[name] = np.floor(values * 10) / 10 if name in _CONTINUOUS else np.floor(values)
    return women


def follow_up(
    model: Icare, women: Patients, rng: np.random.Generator, hazard_ratio: Floats | float = 1.0
) -> Outcomes:
    """Months to onset, or to the planned end of follow-up.

    A woman who dies first counts as free of cancer until that end. A learner then estimates the
    risk allowing for other deaths, as iCARE-Lit does; censoring her at death would overstate it.
    `hazard_ratio` adds the effect of features that iCARE-Lit does not have.
    """
    age, size = women["age"], count(women)
    onset, undecided = np.full(size, np.inf), np.ones(size, dtype=bool)
    for part in (model.under_50, model.from_50):
        ratio = part.moments(women)[:, 0] * hazard_ratio
        for year, baseline, mortality in zip(part.ages, part.baseline, part.mortality, strict=True):
            either = ratio * baseline + mortality
            when = np.maximum(year, age) + rng.exponential(1 / either)
            ends = undecided & (when < year + 1)
            cancer = ends & (rng.random(size) * either > mortality)
            onset[cancer] = 12 * (when - age)[cancer]
            undecided &= ~ends
    end = np.minimum(rng.uniform(*FOLLOW_UP_MONTHS, size), 12 * (LAST_AGE - age))
    return Outcomes(np.minimum(onset, end), onset <= end)


def with_gaps(women: Patients, share: float, rng: np.random.Generator) -> Patients:
    """Forget this share of the answers at random, though never age."""
    return {
        name: np.where((rng.random(len(values)) < share) & (name != "age"), np.nan, values)
        for name, values in women.items()
    }
