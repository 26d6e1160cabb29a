"""What is said beside the advice: the 10-month rule, cut points and cautions."""

import numpy as np

from ...models.card import Exclusion
from ...models.model import Model
from ...patients.batch import Patients
from ...patients.checking import Remark
from ...patients.dates import today
from ...patients.inputs import ChoiceInput
from ...tools.nmcrpc.bedside import inputs
from ...tools.nmcrpc.bedside.doubling import RULE_MONTHS, WINDOW_DAYS, DoublingTime
from ...tools.nmcrpc.bedside.eligibility import LOW_PSA, SLOW, answer
from ...tools.nmcrpc.bedside.evidence import LOWEST_TRIAL_PSA, SEARCH_MEDIANS, SEARCH_SOURCE
from ...tools.nmcrpc.bedside.trials import Trials

# Within this share of a cut point, one more test could put a man on its other side.
_NEAR = 0.1
_UNKNOWN = {
    inputs.TESTOSTERONE.name: "Testosterone was not given. Confirm that it is 50 ng/dL "
    "(1.7 nmol/L) or less: above that, the rise in PSA is not castration resistance.",
    inputs.METASTASIS.name: "The advice assumes that recent imaging shows no distant metastasis.",
}
_ANSWERED: list[tuple[ChoiceInput, str, str]] = [
    (
        inputs.IMAGING,
        "psma-pet",
        "The trials staged men by CT or MRI and bone scan. PSMA-PET finds disease that those miss, "
        "so a man who is clear on PET may do better than these figures.",
    ),
    (
        inputs.SEIZURES,
        "yes",
        "PROSPER and SPARTAN excluded men with a history of seizures, so they do not show that "
        "enzalutamide or apalutamide is safe for him.",
    ),
    (
        inputs.FALLS,
        "yes",
        "He is at risk of falls, which some of these drugs make more common. Weigh each trial's "
        "falls and fractures against its own placebo arm.",
    ),
    (
        inputs.FRAILTY,
        "yes",
        "Frailty is not counted in the figures. A frail man may gain less and tolerate the drugs "
        "less well.",
    ),
    (inputs.NODES, "N1", "PROSPER took only men with clear lymph nodes (N0)."),
]


def sentence(remark: Remark) -> str:
    return f"{remark.name}: {remark.texts[0]}." if remark.name else remark.texts[0]


def rule(months: float | None) -> str:
    """The usual rule's verdict on a rising PSA."""
    name = f'The rule "doubling time of {RULE_MONTHS} months or less"'
    if months is None:
        return f"{name} cannot be applied without a doubling time."
    met = months <= RULE_MONTHS
    # 10.02 must not read as "10.0, which is over 10".
    shown = f"{months:.1f}" if met or months >= RULE_MONTHS + 0.05 else f"just over {RULE_MONTHS}"
    verdict = "is met, and says intensify" if met else "is not met, and says continue ADT alone"
    return f"{name} {verdict}: his is {shown} months."


def near_cut_points(model: Model, patient: Patients, refusal: Exclusion | None) -> list[str]:
    if not isinstance(model.predictor, Trials) or refusal not in (None, SLOW, LOW_PSA):
        return []
    steps = {factor.of: factor.cut for factor in model.predictor.structure.factors}
    jumps, ends = "the estimate jumps", "the trials' evidence ends"
    cuts = [
        (inputs.PSADT, steps[inputs.PSADT.name], jumps),
        (inputs.PSADT, RULE_MONTHS, ends),
        (inputs.PSA, steps[inputs.PSA.name], jumps),
        (inputs.PSA, LOWEST_TRIAL_PSA, ends),
    ]
    return [
        f"{field.label} is close to {field.describe(cut)}, where {what}. His real risk changes "
        "smoothly, so look at both sides."
        for field, cut, what in cuts
        if abs(patient[field.name][0] - cut) <= _NEAR * cut and (not refusal or what == ends)
    ]


def slow_rise(patient: Patients, refusal: Exclusion | None) -> list[str]:
    """In place of a figure, what was observed in men with such a doubling time."""
    if refusal != SLOW:
        return []
    months = patient[inputs.PSADT.name][0]
    median = SEARCH_MEDIANS[max(start for start in SEARCH_MEDIANS if start <= months)]
    return [
        "In an observational study, half of the men in his band of doubling times had a "
        f"metastasis within {median} months ({SEARCH_SOURCE}). That counts metastasis only, and "
        "says nothing of what a drug would add."
    ]


def cautions(model: Model, patient: Patients) -> list[str]:
    """Beside a figure: what he was not asked, and what his answers mean."""
    unknown = [f for f in model.card.inputs if f.optional and np.isnan(patient[f.name][0])]
    screening = [field.name for field in inputs.SCREENING]
    return [
        *(_UNKNOWN[field.name] for field in unknown if field.name in _UNKNOWN),
        *(
            f"{field.label}: unknown, so the average is used."
            for field in unknown
            if field.name not in screening
        ),
        *(
            text
            for field, given, text in _ANSWERED
            if answer(model, patient, field)[0] == field.code(given)
        ),
    ]


def age_of(doubling: DoublingTime | None) -> list[str]:
    if doubling is None or not len(doubling.days) or today() - doubling.days[-1] <= WINDOW_DAYS:
        return []
    return ["The latest PSA is over a year old, and the figures are for that day. Repeat it."]
