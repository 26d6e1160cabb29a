"""Invented men, with the size, the kinds of variable and the one-year scores of the paper's cohort.

Treatment moves a score by the published figures. Every other number here is invented, and the
scores' shapes were set to come near the paper's Table 3.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from ....arrays import Floats
from ....data_files import read_toml
from ...evidence import Cited, read_evidence
from ..bedside.epic import DOMAINS, ITEMS
from ..bedside.evidence import Evidence
from ..bedside.inputs import TREATMENT


class MenInBand(Cited):
    domain: str
    band: str
    men: int


PAPER_MEN, PAPER_VARIABLES = 1_214, 433
_TABLE_3 = read_evidence("quality-of-life", "paper_scores", MenInBand)
# Men in each 25-point band at one year, and then men without a score.
PAPER_BANDS = {name: [row.men for row in _TABLE_3 if row.domain == name] for name in DOMAINS}
_TREATED = (0.44, 0.22, 0.12, 0.1, 0.12)
_INVENTED = read_toml(Path(__file__).with_suffix(".toml"))
# The published sexual changes are from this mean score, and are scaled to each man's own.
_SEXUAL_BASELINE = 56.3


def treatment_effects(evidence: Evidence) -> dict[str, dict[str, float]]:
    """By domain, the points that each treatment with a published figure adds."""
    effects: dict[str, dict[str, float]] = {name: {} for name in DOMAINS}
    for change in evidence.changes:
        if change.points is not None:
            effects[change.domain][change.treatment] = change.points
    for row in evidence.differences:
        own = effects[row.domain]
        own.setdefault(row.treatment, own.get(row.against, 0) + row.points)
    return effects


def simulated_effect(effects: dict[str, float], treatment: str) -> float:
    """Without a figure, hormones add nothing to radiotherapy, and other treatments do nothing."""
    return effects.get(treatment, effects.get(treatment.removesuffix("_with_hormones"), 0.0))


def _beta(rng: np.random.Generator, mean: Floats, precision: float) -> Floats:
    mean = np.clip(mean, 0.01, 0.99)
    return rng.beta(mean * precision, (1 - mean) * precision)


def simulate(men: int = PAPER_MEN, seed: int = 0, variables: int = PAPER_VARIABLES) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    age = rng.normal(64.75, 7.5, men).clip(40, 88).round()
    frailty = (age - 64.75) / 15 + rng.normal(0, 0.85, men)
    treatment = rng.choice([choice.value for choice in TREATMENT.choices], men, p=_TREATED)
    answers: dict[str, Floats] = {}
    for name, domain in DOMAINS.items():
        shape = _INVENTED["shapes"][name]
        level = _beta(rng, 1 - (1 - shape["mean"]) * (1 + 0.25 * frailty), shape["before"])
        asked = (*domain.items, "q5") if name == "irritative" else domain.items
        for item in (ITEMS[each] for each in asked):
            steps = rng.binomial(item.last - item.first, level).astype(float)
            answers[item.name] = item.last - steps if item.best_first else item.first + steps
    baseline = {name: domain.score(answers) for name, domain in DOMAINS.items()}

    def graded(top: int, usual: float, link: Floats) -> Floats:
        return np.asarray(rng.binomial(top, 1 / (1 + np.exp(-usual - link))), dtype=float)

    urinary, burden = (87 - baseline["irritative"]) / 15, rng.normal(size=men)
    others = {
        "age": age,
        "gland_volume_cc": rng.lognormal(3.7 + 0.1 * urinary, 0.35).round(),
        "psa_ng_ml": rng.lognormal(1.8 + 0.2 * burden, 0.45).round(1),
        "trouble_walking": 1 + graded(4, -2.6, frailty),
        "trouble_with_usual_activities": 1 + graded(4, -2.8, frailty),
        "times_up_at_night": graded(5, -0.8, urinary),
        "straining_to_urinate": graded(5, -2.2, urinary),
        "weak_stream": graded(5, -1.2, urinary),
        "secondary_gleason_grade": 3 + graded(2, -1.2, burden),
        "biopsy_cores_taken": 10 + graded(8, -0.8, 0 * burden),
    } | {name: graded(1, -2.8, 0.5 * frailty) for name in _INVENTED["conditions"]}
    # The paper names few of its 433 variables. Many are biopsy details, and so are the rest here.
    for site in range(variables - len(others) - len(answers) - len(baseline) - 1):
        if site % 2:
            others[f"core_{site // 2 + 1}_involved_percent"] = 10 * graded(10, -1.5, burden / 2)
        else:
            others[f"positive_cores_site_{site // 2 + 1}"] = graded(3, -1.2, burden / 2)

    effects, later = treatment_effects(Evidence.read()), {}
    for name, domain in DOMAINS.items():
        before = baseline[name]
        shift = np.array([simulated_effect(effects[name], each) for each in treatment])
        shift *= before / _SEXUAL_BASELINE if name == "sexual" else 1
        expected = before + 0.1 * (before.mean() - before) + shift - 1.5 * frailty
        levels = 4 * len(domain.items)
        precision = _INVENTED["shapes"][name]["after"]
        score = (_beta(rng, expected / 100, precision) * levels).round() * 100 / levels
        is_missing = rng.random(men) < PAPER_BANDS[name][-1] / PAPER_MEN
        later[domain.outcome.name] = np.where(is_missing, np.nan, score.round(1))
    return pd.DataFrame({TREATMENT.name: treatment} | baseline | answers | others | later)
