"""The groups of patients in which a model is checked apart."""

from itertools import pairwise

import numpy as np

from ...arrays import Flags, Floats
from ...models.card import Card
from ...models.summarise import FEWEST_PATIENTS
from ...patients.inputs import ChoiceInput
from .cohort import ValidationCohort

_USUAL = ("treatment", "sex", "race", "site")
_RISK_THIRDS = ("Lowest", "Middle", "Highest")


def subgroups(card: Card, cohort: ValidationCohort, risk: Floats | None = None) -> dict[str, Flags]:
    """By treatment, stage, sex, population group, site, age and thirds of predicted risk."""
    groups = {label: cohort.arm == at for at, label in enumerate(cohort.arm_labels)}
    choices = [f for f in card.inputs if isinstance(f, ChoiceInput)]
    stages = [field for field in choices if field.is_stage and not field.asked_when][:1]
    for field in [*stages, *(field for field in choices if field.name in _USUAL)]:
        values, name = cohort.patients[field.name], field.name.replace("_", " ").capitalize()
        groups |= {f"{name}: {c.label}": values == code for code, c in enumerate(field.choices)}
        groups[f"{name}: unknown"] = np.isnan(values)
    if any(field.name == "age" and field not in choices for field in card.inputs):
        groups |= _by_age(cohort.patients["age"])
    if risk is not None:
        third = np.searchsorted(np.quantile(risk, [1 / 3, 2 / 3]), risk)
        groups |= {f"{name} third of risk": third == at for at, name in enumerate(_RISK_THIRDS)}
    return {
        label: rows for label, rows in groups.items() if FEWEST_PATIENTS <= rows.sum() < len(rows)
    }


def _by_age(age: Floats) -> dict[str, Flags]:
    if np.isnan(age).all():
        return {}
    cuts = np.unique(5 * np.round(np.nanquantile(age, [1 / 3, 2 / 3]) / 5))
    return {
        f"Age under {cuts[0]:g}": age < cuts[0],
        **{f"Age {a:g} to {b - 1:g}": (a <= age) & (age < b) for a, b in pairwise(cuts)},
        f"Age {cuts[-1]:g} and over": age >= cuts[-1],
    }
