"""Everything that a page says about one patient."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..models.card import Card
from ..models.explanation import Explanation, NetworkPredictor
from ..models.model import Model
from ..models.results import NO_ARM, Band
from ..patients.batch import Patients, join, meets, reconcile, take
from ..patients.checking import REQUIRED, check
from ..patients.inputs import Input
from ..patients.table import Table
from .catalogue import load_model
from .predict import exclusions, unknown_inputs


@dataclass(frozen=True)
class NoFigure:
    missing: list[Input]
    problems: list[tuple[Input, str]]
    withheld: str | None = None
    better_model: str | None = None


@dataclass(frozen=True)
class Consultation:
    model: Model
    patient: Patients
    survived: float
    # Month by month, from `survived` to the end of follow-up.
    months: Floats
    band: Band
    # Why the model that was chosen does not lead, if it does not.
    withheld: str | None = None

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def survival(self) -> Floats:
        survival: Floats = self.band.values[0]
        return survival

    @property
    def at(self) -> int:
        """Where in `months` the headline figure is: the last time, if its own has passed."""
        ahead = self.card.headline - self.survived
        return int(ahead) if ahead > 0 else len(self.months) - 1

    @property
    def cautions(self) -> list[str]:
        card = self.card
        return [c.text for c in card.cautions if meets(c.when, card.inputs, self.patient)[0]]

    def explain(self) -> Explanation | None:
        if not isinstance(predictor := self.model.predictor, NetworkPredictor):
            return None
        return predictor.explain(self.patient, self.months, self.survived, self.months[self.at])

    @property
    def unknown(self) -> list[Input]:
        gaps = unknown_inputs(self.card, self.patient)
        return [field for field in self.card.inputs if field.name in gaps and gaps[field.name][0]]

    def reference(self) -> tuple[str, Floats]:
        """The label and observed curve of this patient's group, which may end early."""
        cohort = self.card.cohort
        group = cohort.references[cohort.reference_by.group_of(self.patient)[0]]
        curve = np.array(group.survival[int(self.survived) :])
        return group.label, curve / curve[0] if len(curve) and curve[0] else curve[:0]

    def survival_of(self, patients: Patients, months: Floats) -> Floats:
        curves = self.model.predictor.predict(patients, months, self.survived, interval=False)
        return curves.arms[NO_ARM].values


def consult(
    model: Model, values: Mapping[str, object], survived: float = 0
) -> Consultation | NoFigure:
    """The chosen model's answer or, where it gives none, that of the model it points to."""
    answer = _ask(model, values, survived)
    if isinstance(answer, NoFigure) and answer.better_model:
        better = _ask(load_model(model.card.tool, answer.better_model), values, survived)
        if isinstance(better, Consultation):
            return replace(better, withheld=answer.withheld)
    return answer


def counterpart(
    consultation: Consultation, values: Mapping[str, object]
) -> tuple[Card, Consultation | NoFigure] | None:
    """The same patient in the other population, unless that figure was just withheld."""
    card = consultation.card
    if card.counterpart is None or consultation.withheld:
        return None
    other = load_model(card.tool, card.counterpart)
    return other.card, _ask(other, values, consultation.survived)


def _ask(model: Model, values: Mapping[str, object], survived: float) -> Consultation | NoFigure:
    card = model.card
    if not 0 <= survived < card.last_month:
        raise InputError(f"survived: {survived:g} months is past the end of follow-up.")
    checked = check(card.inputs, Table.of_records([values]))
    if checked.problems:
        fields = {field.name: field for field in card.inputs}
        causes = [(fields[problem.name], problem.texts[0]) for problem in checked.problems]
        return NoFigure(
            missing=[field for field, cause in causes if cause == REQUIRED],
            problems=[(field, cause) for field, cause in causes if cause != REQUIRED],
        )
    for rule, excluded in exclusions(card, checked.patients):
        if excluded[0]:
            return NoFigure([], [], rule.reason, rule.better_model)
    months = np.arange(survived, card.last_month + 1)
    band = model.predictor.predict(checked.patients, months, survived).arms[NO_ARM]
    return Consultation(model, checked.patients, survived, months, band)


def effects(consultation: Consultation) -> list[tuple[Input, float]]:
    """How much each known value adds to survival at the headline time, largest first.

    Each is measured against the same patient with that one input averaged over the cohort.
    """
    card, patient = consultation.card, consultation.patient
    spreads = card.cohort.spreads[-1]
    fields = [f for f in card.inputs if f.name in spreads and not np.isnan(patient[f.name][0])]
    if not fields:
        return []
    batches, weights = [], []
    for field in fields:
        spread = spreads[field.name]
        values, shares = ([np.nan], [1.0]) if field.optional else (spread.values, spread.shares)
        batches.append(varied(patient, field.name, np.array(values)))
        weights.append(np.array(shares) / sum(shares))
    others = consultation.survival_of(
        reconcile(card.inputs, join(batches)), consultation.months[[consultation.at]]
    )
    parts = np.split(others[:, 0], np.cumsum([len(shares) for shares in weights])[:-1])
    gains = [
        consultation.survival[consultation.at] - part @ w
        for part, w in zip(parts, weights, strict=True)
    ]
    return sorted(zip(fields, map(float, gains), strict=True), key=lambda pair: -abs(pair[1]))


def varied(patient: Patients, name: str, values: Floats) -> Patients:
    """Copies of one patient, each with another value of one input."""
    return take(patient, np.zeros(len(values), dtype=np.intp)) | {name: values}
