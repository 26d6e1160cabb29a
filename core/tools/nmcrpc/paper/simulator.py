"""Invented men like those in Table 1 of Li et al., whose true gain from treatment is known.

Age, body mass, Gleason score, the share with a short doubling time and the share treated follow
that table, and about 70% of untreated men are event-free at two years, as in the paper. Who is at
risk, and how the drug's effect varies, are made up: they test the method and say nothing about
prostate cancer.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats
from ....patients.dates import DAYS_IN_MONTH
from ....patients.table import Column, Table
from ..bedside.treatments import ADT, INTENSIFIED

PAPER_MEN = 5_037
LANDMARK_MONTHS = 12
_TREATED_SHARE = 0.25
_SHAPE = 1.2
_ASSAY_NOISE = 0.08


@dataclass(frozen=True)
class Simulated:
    # One row for each visit, as a hospital would export it.
    table: Table
    # Each man's true cumulative hazard 24 months after the landmark, by arm.
    hazard: dict[str, Floats]

    def survival(self, arm: str, months: float) -> Floats:
        survival: Floats = np.exp(-self.hazard[arm] * (months / 24) ** _SHAPE)
        return survival

    def gain(self, months: float) -> Floats:
        return self.survival(INTENSIFIED, months) - self.survival(ADT, months)


def simulate(men: int, seed: int, effect: float = 1.0, confounding: float = 1.0) -> Simulated:
    """Men who reach the landmark, with visits before it and one after.

    At an `effect` of 0 the drug does nothing. With `confounding` above 0 the men who look sicker
    in their records are treated more often, and below 0 less often.
    """
    rng = np.random.default_rng(seed)
    age = np.clip(rng.normal(71.5, 9, men), 45, 98).round()
    bmi = np.clip(rng.lognormal(np.log(29.2), 0.2, men), 16, 60).round(1)
    charlson = rng.poisson(rng.gamma(2, np.exp((age - 71) / 40))).clip(max=15)
    gleason = rng.choice([6, 7, 8, 9, 10], men, p=[0.18, 0.37, 0.21, 0.21, 0.03])
    graded = rng.random(men) > 733 / PAPER_MEN
    doubling = rng.lognormal(np.log(14) - 0.1 * (gleason - 7.5), 0.9).clip(min=1.5)
    growth = np.log(2) / doubling
    log_psa = rng.normal(np.log(4) + 3 * growth, 0.9)

    cancer = 0.25 * np.exp(
        0.5 * (log_psa - np.log(5)) + 0.5 * np.log(14 / doubling) + 0.3 * (gleason - 7.5)
    )
    other_causes = 0.08 * np.exp(0.06 * (age - 71) + 0.2 * (charlson - 2))
    # The drug slows the cancer, less so in the old and the ill, and adds to their other risks.
    fitness = 1 / (1 + np.exp((age - 78) / 4 + 0.5 * (charlson - 3)))
    treated_hazard = cancer * 0.2 ** (effect * fitness) + other_causes * 1.2**effect
    hazard = {ADT: cancer + other_causes, INTENSIFIED: treated_hazard}

    man, before = _visits(rng, doubling)
    latest = before == 0
    log_measured = log_psa[man] - growth[man] * np.minimum(before, 18)
    log_measured += rng.normal(0, _ASSAY_NOISE, len(man))
    # Only what is on record sways the choice, so weighting can undo it.
    looks_sick = (
        0.4 * log_measured[latest] + 0.3 * np.where(graded, gleason, 7.5) + 0.015 * age
    ) + 10 * _measured_growth(man, before, log_measured)
    inclination = confounding * looks_sick + rng.logistic(size=men)
    treated = inclination > np.quantile(inclination, 1 - _TREATED_SHARE)

    own_hazard = np.where(treated, hazard[INTENSIFIED], hazard[ADT])
    to_event = 24 * (rng.exponential(size=men) / own_hazard) ** (1 / _SHAPE)
    to_loss = rng.uniform(6, 84, men)
    followed = np.minimum(to_event, to_loss)

    # The visit after the landmark gives the outcome away, as real ones do.
    psa_after = log_psa + np.where(treated, -2, 0) + (to_event < 24)
    man = np.append(man, np.arange(men))
    since_landmark = np.append(-before - 0.1, np.minimum(followed, 3) + 0.1)
    psa = np.exp(np.append(log_measured, psa_after)).clip(max=5_000)
    onset = np.datetime64("2008-01-01") + rng.integers(0, 4_000, men)
    days = ((LANDMARK_MONTHS + since_landmark) * DAYS_IN_MONTH).round().astype(int)
    on_drug = treated[man] & np.append(latest, np.ones(men, dtype=bool))
    columns: dict[str, Column] = {
        "patient_id": man + 1,
        "date": (onset[man] + days).astype(str).astype(object),
        "psa": np.array([f"{value:.2f}" if value >= 0.1 else "<0.1" for value in psa], object),
        "treatment": np.where(on_drug, INTENSIFIED, ADT).astype(object),
        "age": age[man],
        "bmi": bmi[man],
        "gleason": np.where(graded, gleason, np.nan)[man],
        "charlson": charlson[man],
        "nmcrpc_date": onset[man].astype(str).astype(object),
        "time_months": (LANDMARK_MONTHS + followed + 0.1).round(2)[man],
        "event": (to_event <= to_loss).astype(int)[man],
    }
    rows = np.lexsort((days, man))
    ordered = [column[rows] for column in columns.values()]
    return Simulated(Table(list(columns), ordered, np.arange(len(rows)) + 2), hazard)


def _visits(rng: np.random.Generator, doubling: Floats) -> tuple[Column, Floats]:
    """Each visit's man, and its months before his latest. A faster rise is tested more often."""
    counts = rng.lognormal(np.log(10.5) + 0.15 * np.log(14 / doubling), 0.75)
    counts = counts.clip(1, 82).astype(int)
    man = np.arange(len(counts)).repeat(counts)
    back = counts.cumsum()[man] - 1 - np.arange(len(man))
    interval = np.minimum(rng.uniform(2, 4, len(counts)), 60 / counts)[man]
    return man, (back + (back > 0) * rng.uniform(-0.3, 0.3, len(man))) * interval


def _measured_growth(man: Column, before: Floats, log_psa: Floats) -> Floats:
    """The slope that a doctor sees between the latest PSA and the oldest of the past year."""
    recent = np.flatnonzero(before <= 12)
    oldest = recent[np.unique(man[recent], return_index=True)[1]]
    rise = log_psa[before == 0] - log_psa[oldest]
    span = before[oldest]
    growth: Floats = np.divide(rise, span, out=np.full(len(rise), 0.07), where=span > 0)
    return growth
