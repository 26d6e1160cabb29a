"""Who gets no figure, and who gets figures but no recommendation."""

from functools import partial

import numpy as np

from ....arrays import Floats
from ....models.card import Exclusion
from ....models.model import Model
from ....patients.batch import Patients, count
from ....patients.checking import Remark
from ....patients.inputs import Input
from ....patients.spelling import key
from ...rules import Excluded
from .doubling import RULE_MONTHS
from .evidence import CASTRATE_NG_DL, LOWEST_TRIAL_PSA
from .inputs import METASTASIS, ON_ADT, PRIOR_ARPI, PSA, PSADT, TESTOSTERONE
from .network import Networks
from .treatments import ADT, INTENSIFIED
from .trials import Trials
from .visits import psa_growth


def _refusal(why: str, next_step: str) -> Exclusion:
    return Exclusion(when={}, reason=f"{why} {next_step}")


METASTATIC = _refusal(
    "With a distant metastasis, this is not nmCRPC.",
    "Follow the guideline for metastatic prostate cancer.",
)
NOT_CASTRATE = _refusal(
    f"With testosterone above {CASTRATE_NG_DL} ng/dL (1.7 nmol/L), this is not nmCRPC.",
    "Check that he is getting his ADT, and repeat testosterone and PSA once it is working.",
)
NO_ADT = _refusal(
    "Without continuous ADT, this is not nmCRPC.",
    "Review his hormone therapy, and come back if PSA rises while he is on it.",
)
ON_DRUG = _refusal(
    "He is already on an androgen-receptor inhibitor or abiraterone, or has had one, and these "
    "figures are for the choice to start one.",
    "If PSA is rising, review him with new imaging.",
)
FALLING = _refusal(
    "PSA is not rising now: it is falling or level, or a rise since its fall is not yet confirmed.",
    "Check the results, repeat PSA, and come back if it rises again.",
)
SLOW = _refusal(
    f"The doubling time is over {RULE_MONTHS} months, which is outside the trials.",
    "Repeat PSA, and come back if it rises faster.",
)
LOW_PSA = _refusal(
    f"PSA is below {LOWEST_TRIAL_PSA} ng/mL, which is outside the trials.",
    f"Repeat PSA, and come back if it reaches {LOWEST_TRIAL_PSA}.",
)
# No further value could bring these men a figure.
FINAL = (METASTATIC, NOT_CASTRATE, NO_ADT, ON_DRUG)
_ARM_WORDS = {ADT: "stayed on ADT alone", INTENSIFIED: "were intensified"}


def exclusions(model: Model, patients: Patients) -> Excluded:
    """The first that applies is the reason to give."""
    asked = partial(answer, model, patients)
    excluded = [
        (METASTATIC, asked(METASTASIS) == METASTASIS.code("yes")),
        (NOT_CASTRATE, asked(TESTOSTERONE) > CASTRATE_NG_DL),
        (NO_ADT, asked(ON_ADT) == ON_ADT.code("no")),
        (ON_DRUG, asked(PRIOR_ARPI) == PRIOR_ARPI.code("yes")),
        (FALLING, (asked(PSADT) <= 0) | (psa_growth(patients) <= 0)),
    ]
    if isinstance(model.predictor, Trials):
        excluded.append((SLOW, patients[PSADT.name] > RULE_MONTHS))
        excluded.append((LOW_PSA, patients[PSA.name] < LOWEST_TRIAL_PSA))
    return excluded


def answer(model: Model, patients: Patients, question: Input) -> Floats:
    """In the question's own coding, even if a site's model has learned it in another."""
    field = next((each for each in model.card.inputs if each.name == question.name), None)
    if field is None or field.kind != question.kind:
        return np.full(count(patients), np.nan)
    if field.kind == "number" or question.kind == "number":
        return patients[field.name]
    codes = [question.codes.get(key(choice.value), np.nan) for choice in field.choices]
    return np.array([*codes, np.nan])[np.nan_to_num(patients[field.name], nan=-1).astype(np.intp)]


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
