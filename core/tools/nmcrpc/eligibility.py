"""Who gets no figure, and who gets figures but no recommendation. Remarks are on rows."""

from functools import partial

import numpy as np

from ...arrays import Flags, Floats
from ...models.model import Model
from ...patients.batch import Patients, count
from ...patients.checking import Remark
from ...patients.inputs import Input
from .doubling import NOT_RISING, RULE_MONTHS
from .evidence import CASTRATE_NG_DL, LOWEST_TRIAL_PSA
from .inputs import METASTASIS, ON_ADT, PSA, PSADT, TESTOSTERONE
from .network import Networks
from .treatments import ADT, INTENSIFIED
from .trials import Trials

FALLING = f"{NOT_RISING}, which is outside the trials."
SLOW = f"The doubling time is over {RULE_MONTHS} months, which is outside the trials."
NOT_NMCRPC = "this is not nmCRPC."
_ARM_WORDS = {ADT: "stayed on ADT alone", INTENSIFIED: "were intensified"}


def eligibility(model: Model, patients: Patients) -> list[Remark]:
    """The reason why a man gets no figure: the first that applies, and at most one for each."""
    rules = _not_nmcrpc(model, patients)
    if isinstance(model.predictor, Trials):
        doubling = patients[PSADT.name]
        rules |= {
            FALLING: doubling <= 0,
            SLOW: doubling > RULE_MONTHS,
            f"PSA is below {LOWEST_TRIAL_PSA} ng/mL, which is outside the trials.": (
                patients[PSA.name] < LOWEST_TRIAL_PSA
            ),
        }
    remarks, left = [], np.ones(count(patients), dtype=bool)
    for reason, applies in rules.items():
        remarks += Remark.on("", applies & left, reason)
        left &= ~applies
    return remarks


def answer(model: Model, patients: Patients, question: Input) -> Floats:
    """Unknown if the model does not ask, or has learned its own input of that name and coding."""
    learned = model.predictor.structure.features if isinstance(model.predictor, Networks) else []
    if question.name in patients and all(question.name != feature.name for feature in learned):
        return patients[question.name]
    return np.full(count(patients), np.nan)


def _not_nmcrpc(model: Model, patients: Patients) -> dict[str, Flags]:
    asked = partial(answer, model, patients)
    return {
        f"With a distant metastasis, {NOT_NMCRPC}": (asked(METASTASIS) == METASTASIS.code("yes")),
        f"With testosterone above {CASTRATE_NG_DL} ng/dL (1.7 nmol/L), {NOT_NMCRPC}": (
            asked(TESTOSTERONE) > CASTRATE_NG_DL
        ),
        f"Without continuous ADT, {NOT_NMCRPC}": asked(ON_ADT) == ON_ADT.code("no"),
    }


def no_recommendation(model: Model, patients: Patients) -> list[Remark]:
    """The men who are unlike anyone in one of a network's two treatment groups."""
    if not isinstance(model.predictor, Networks):
        return []
    return [
        remark
        for arm, unlike in model.predictor.unlike(patients).items()
        for remark in Remark.on(
            "",
            unlike,
            f"He is unlike the men who {_ARM_WORDS[arm]} in this model's data, so that curve is a "
            "guess and no treatment is recommended.",
        )
    ]
