"""What to tell one man's urologist: the advice as data, and in sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Literal

import numpy as np

from ...errors import InputError
from ...models.card import BASIS_WORDS, Exclusion
from ...models.model import Model
from ...models.results import Curves
from ...patients.batch import Patients
from ...patients.checking import Remark, column_names
from ...patients.dates import DateOrder
from ...patients.spelling import means_unknown
from ...patients.table import Table
from ...tools.nmcrpc.bedside.derive import DerivedFromVisits
from ...tools.nmcrpc.bedside.doubling import DoublingTime
from ...tools.nmcrpc.bedside.eligibility import FINAL, no_recommendation
from ...tools.nmcrpc.bedside.history import Histories
from ...tools.nmcrpc.bedside.inputs import PSA, PSADT
from ...tools.nmcrpc.bedside.network import Networks
from ...tools.nmcrpc.bedside.settings import SMALLEST_GAIN, check_smallest_gain, worth_treating
from ...tools.nmcrpc.bedside.treatments import ADT, INTENSIFIED
from ...tools.nmcrpc.bedside.trials import Trials
from ...workflows.eligibility import Eligibility, check_eligibility, exclusions
from . import wording

Decision = Literal["intensify", "continue ADT alone", "no recommendation", "no figure"]


@dataclass(frozen=True)
class Benefit:
    """Metastasis-free survival at the milestone, as shares of 1."""

    months: float
    adt: float
    intensified: float
    # The 95% interval of the gain, from the treatment effect alone, if the model has one.
    interval: tuple[float, float] | None

    @property
    def gain(self) -> float:
        return self.intensified - self.adt

    @property
    def gain_in_100(self) -> int:
        """From the rounded figures, so that the numbers on the page add up."""
        return int(100 * self.intensified + 0.5) - int(100 * self.adt + 0.5)

    @property
    def number_needed_to_treat(self) -> int | None:
        """Rounded up, as is usual. None where the gain rounds to nothing or is a loss."""
        return ceil(round(1 / self.gain, 9)) if self.gain >= 0.005 else None


@dataclass(frozen=True)
class Advice:
    decision: Decision
    headline: str
    reason: str
    # As the model read him, with any earlier visits: what `predict` and `visit_by_visit` take.
    patient: Patients
    histories: Histories | None
    doubling: DoublingTime | None
    # Why he is outside the model's population, if he is.
    refusal: str | None
    cautions: list[str]
    near_cut_points: list[str]
    # What is missing or unreadable, each under its field's name.
    problems: list[Remark] = field(default_factory=list)
    # What "a doubling time of 10 months or less" says. A man without a figure gets no verdict.
    rule: str = ""
    benefit: Benefit | None = None
    # Month by month from 0.
    curves: Curves | None = None


def usual_smallest_gain(model: Model) -> float:
    return (
        model.predictor.structure.smallest_gain
        if isinstance(model.predictor, Networks)
        else SMALLEST_GAIN
    )


def advise(
    model: Model,
    values: Mapping[str, object],
    history: Table | None = None,
    smallest_gain: float | None = None,
    order: DateOrder | None = None,
) -> Advice:
    """Advise on one man, from his form `values` and, if there is one, his table of visits.

    `smallest_gain` is a share of 1, and by default the one that the model was evaluated at.
    """
    if smallest_gain is None:
        smallest_gain = usual_smallest_gain(model)
    check_smallest_gain(smallest_gain)
    clashes: list[str] = []
    if history is None:
        eligibility = check_eligibility(model, Table.of_records([values]))
    else:
        eligibility, clashes = _check_with_history(model, values, history, order)
    assert isinstance(eligibility.derived, DerivedFromVisits)
    patient, histories = eligibility.patients, eligibility.derived.histories
    refusal, problems = _refusal(model, eligibility), eligibility.problems
    notes = [note for note in eligibility.derived.notes if not note.name]
    advice = Advice(
        decision="no figure",
        headline="No estimate can be given.",
        reason=refusal.reason if refusal else " ".join(map(wording.sentence, problems)),
        patient=patient,
        histories=histories,
        doubling=histories.doubling_times[0] if histories else None,
        refusal=refusal.reason if refusal else None,
        cautions=[
            *clashes,
            *([] if refusal in FINAL else map(wording.sentence, notes)),
            *wording.slow_rise(patient, refusal),
        ],
        near_cut_points=[] if problems else wording.near_cut_points(model, patient, refusal),
        problems=problems,
    )
    return advice if refusal or problems else _with_figures(advice, model, smallest_gain)


def advise_changed(own: Advice, model: Model, changed: Patients, smallest_gain: float) -> Advice:
    """On a what-if of a man who has a figure. What was said of his history still holds."""
    of_his_values = wording.cautions(model, own.patient)
    advice = replace(
        own,
        patient=changed,
        histories=None,
        doubling=None,
        cautions=[text for text in own.cautions if text not in of_his_values],
        near_cut_points=wording.near_cut_points(model, changed, None),
    )
    return _with_figures(advice, model, smallest_gain)


def _refusal(model: Model, eligibility: Eligibility) -> Exclusion | None:
    """A man who can get no figure is told so at once, and not asked for what is missing."""
    final = (
        rule for rule, men in exclusions(model, eligibility.patients) if rule in FINAL and men[0]
    )
    return next((rule for rule, _ in eligibility.excluded), None) or next(final, None)


def _check_with_history(
    model: Model, values: Mapping[str, object], history: Table, order: DateOrder | None
) -> tuple[Eligibility, list[str]]:
    """A typed value outranks the history's, with a sentence on each clash.

    It cannot overrule one that would refuse him, since nothing says which is the newer.
    """
    typed_first = listed_first = replace(history, from_records=True)
    in_both = []
    for each in model.card.inputs:
        names = column_names(each)
        for name in names if each.name not in (PSA.name, PSADT.name) else ():
            if values.get(name) is None or means_unknown(value := str(values[name])):
                continue
            typed_first = typed_first.with_constant(name, value, instead_of=names)
            if history.find(*names) is None:
                listed_first = listed_first.with_constant(name, value, instead_of=names)
            else:
                in_both.append(each)
    eligibility = check_eligibility(model, typed_first, order)
    if len(eligibility.accepted) != 1:
        raise InputError(
            f"history: it holds {len(eligibility.accepted)} men. Give one man's visits."
        )
    listed = check_eligibility(model, listed_first, order) if in_both else eligibility
    clashes = []
    for each in in_both:
        typed, latest = eligibility.patients[each.name][0], listed.patients[each.name][0]
        if abs(typed - latest) > 0:
            clashes.append(
                f"{each.label} is typed as {each.describe(typed)}, but the history's latest is "
                f"{each.describe(latest)}."
            )
    if clashes and listed.excluded and eligibility.accepted[0]:
        raise InputError(f"{' '.join(clashes)} Correct one of them.")
    return eligibility, [f"{clash} The typed value counts." for clash in clashes]


def _with_figures(advice: Advice, model: Model, smallest_gain: float) -> Advice:
    predictor, patient, milestone = model.predictor, advice.patient, model.card.headline
    months = np.union1d(np.arange(int(model.card.last_month) + 1.0), [milestone])
    curves, at = predictor.predict(patient, months), np.searchsorted(months, milestone)
    assert isinstance(curves, Curves)
    alone, band = float(curves.arms[ADT].values[0, at]), curves.arms[INTENSIFIED]
    interval = None
    if isinstance(predictor, Trials):
        ratio = predictor.structure.hazard_ratio
        interval = (alone**ratio.high - alone, alone**ratio.low - alone)
    benefit = Benefit(milestone, alone, float(band.values[0, at]), interval)
    cautions = [
        *advice.cautions,
        *wording.cautions(model, patient),
        *wording.age_of(advice.doubling),
    ]
    rule = wording.rule(advice.doubling.months if advice.doubling else _typed_doubling(patient))
    advice = replace(advice, rule=rule, benefit=benefit, curves=curves, cautions=cautions)
    if unlike := no_recommendation(model, patient):
        headline, reason = "No recommendation can be given.", unlike[0].texts[0]
        return replace(advice, decision="no recommendation", headline=headline, reason=reason)
    worth = bool(worth_treating(np.array(benefit.gain), smallest_gain))
    return replace(
        advice,
        decision="intensify" if worth else "continue ADT alone",
        headline=_headline(model, worth),
        reason=_reason(benefit, smallest_gain, worth),
    )


def _typed_doubling(patient: Patients) -> float | None:
    months = patient.get(PSADT.name, [np.nan])[0]
    return None if np.isnan(months) else float(months)


def _headline(model: Model, worth: bool) -> str:
    if isinstance(model.predictor, Trials):
        offer = "The trials support offering an androgen-receptor inhibitor on top of ADT"
        return f"{offer}." if worth else f"{offer}, but his gain is less than you asked for."
    choice = "intensifying treatment" if worth else "continuing ADT alone"
    return f"This model favours {choice}. It was {BASIS_WORDS[model.card.basis]}."


def _reason(benefit: Benefit, smallest_gain: float, worth: bool) -> str:
    gain, needed = benefit.gain_in_100, benefit.number_needed_to_treat
    change = f"{gain} more" if gain > 0 else f"{-gain} fewer" if gain else "no more"
    if benefit.interval:
        change += " (likely range {:.0f} to {:.0f})".format(*(100 * x for x in benefit.interval))
    return (
        f"Of 100 men like this, about {100 * benefit.adt:.0f} would be alive without metastasis "
        f"after {benefit.months:g} months on ADT alone, and {100 * benefit.intensified:.0f} if "
        f"intensified: {change}. "
        + (f"About {needed} men are treated for one to gain. " if needed else "")
        + f"That {'reaches' if worth else 'falls short of'} the smallest gain worth treating, "
        f"set at {100 * smallest_gain:g} in 100."
    )
