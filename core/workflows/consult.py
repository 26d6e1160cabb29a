"""Everything that a page says about one patient, under a model with one curve."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..models.card import Card
from ..models.explanation import Explanation, NetworkPredictor
from ..models.model import Model
from ..models.results import NO_ARM, Band
from ..models.what_if import Outcomes
from ..patients.batch import Patients, count, join, meets, reconcile, varied
from ..patients.checking import REQUIRED, Remark, column_names, rows_without
from ..patients.inputs import ChoiceInput, Input
from ..patients.table import Table
from .catalogue import load_model
from .eligibility import (
    Eligibility,
    check_eligibility,
    exclusions,
    few_similar,
    rules_of,
    unknown_inputs,
)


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
    # From `survived` to the end of the curve.
    months: Floats
    band: Band
    remarks: list[Remark]
    # Why the model that was chosen does not lead, if it does not.
    withheld: str | None = None

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def curve(self) -> Floats:
        curve: Floats = self.band.values[0]
        return curve

    @cached_property
    def at(self) -> int:
        """Where in `months` the headline figure is: the last time, if its own is not ahead."""
        own = np.flatnonzero(self.months[1:] == self.card.headline)
        return int(own[0]) + 1 if len(own) else len(self.months) - 1

    @property
    def cautions(self) -> list[str]:
        return [in_words(remark, self.card) for remark in self.remarks]

    @cached_property
    def unknown(self) -> list[Input]:
        gaps = dict(unknown_inputs(self.card, self.patient))
        return [field for field in self.card.inputs if field.name in gaps]

    def explain(self) -> Explanation | None:
        if not isinstance(predictor := self.model.predictor, NetworkPredictor):
            return None
        return predictor.explain(self.patient, self.months, self.survived, self.months[self.at])

    def reference(self) -> tuple[str, Floats]:
        """The label and observed curve of this patient's group, which may end early."""
        if (cohort := self.card.cohort) is None:
            return "", np.empty(0)
        group = cohort.references[cohort.reference_by.group_of(self.patient)[0]]
        curve = np.array(group.survival[int(self.survived) :])
        return group.label, curve / curve[0] if len(curve) and curve[0] else curve[:0]

    def curves_of(self, patients: Patients, months: Floats) -> Floats:
        curves = self.model.predictor.predict(patients, months, self.survived, interval=False)
        return curves.arms[NO_ARM].values

    def if_changed(self, patients: Patients) -> Outcomes:
        patients, _ = rules_of(self.card).complete(
            self.card, self._without_clashing_parts(patients)
        )
        few = np.flatnonzero(few_similar(self.card, patients)).tolist()
        cautions = dict.fromkeys(few, "Few similar patients were in the data.")
        for caution in self.card.cautions:
            applies = meets(caution.when, self.card.inputs, patients)
            for name in caution.when:
                applies &= patients[name] != self.patient[name]
            cautions |= dict.fromkeys(np.flatnonzero(applies).tolist(), caution.text)
        curves = self.curves_of(patients, self.months)[:, None]
        return Outcomes(curves, withheld_rows(self.model, patients), cautions, patients)

    def _without_clashing_parts(self, patients: Patients) -> Patients:
        """Under another stage, the T and N as entered give way if they cannot go with it."""
        card, kept = self.card, dict(patients)
        clashes = rules_of(card).contradictions(card, patients)
        clashing = ~rows_without(clashes, count(patients))
        for whole in card.inputs if clashes else ():
            is_moved = patients[whole.name] != self.patient[whole.name]
            for part in parts_of(whole, card):
                gives_way = clashing & is_moved & (kept[part.name] == self.patient[part.name])
                kept[part.name] = np.where(gives_way, np.nan, kept[part.name])
        return kept


def withheld_rows(model: Model, patients: Patients) -> dict[int, str]:
    """Why each of these patients would get no figure, if entered on the form."""
    card = model.card
    excluded = {
        row: rule.reason
        for rule, applies in reversed(exclusions(model, patients))
        for row in np.flatnonzero(applies).tolist()
    }
    return excluded | {
        row: in_words(clash, card)
        for clash in rules_of(card).contradictions(card, patients)
        for row in clash.rows.tolist()
    }


def in_words(remark: Remark, card: Card) -> str:
    """A remark on one patient, under the field's label."""
    label = next((field.label for field in card.inputs if field.name == remark.name), remark.name)
    return f"{label}: {remark.texts[0]}." if label else remark.texts[0]


def consult(
    model: Model, values: Mapping[str, object], survived: float = 0
) -> Consultation | NoFigure:
    """The chosen model's answer or, where it gives none, that of the model it points to."""
    answer = _ask(model, values, survived)
    if isinstance(answer, NoFigure) and answer.better_model:
        better = _ask(load_model(model.card.tool, answer.better_model), values, survived)
        if isinstance(better, Consultation):
            return replace(better, withheld=answer.withheld)
        if better.problems:
            return replace(better, withheld=answer.withheld)
        if better.withheld:
            return better
    return answer


def consult_changed(
    own: Consultation, values: Mapping[str, object], changes: Patients
) -> tuple[Consultation | NoFigure, Mapping[str, object]]:
    """The same model's answer with `changes` entered on the form, and that form's values."""
    entered = dict(values)
    for field in own.card.inputs:
        if field.name in changes:
            value = float(changes[field.name][0])
            entered = {name: v for name, v in entered.items() if name not in column_names(field)}
            if not np.isnan(value):
                entered[field.name] = (
                    field.choices[int(value)].value if isinstance(field, ChoiceInput) else value
                )
    answer = _ask(own.model, entered, own.survived)
    if own.withheld and own.card.counterpart and isinstance(answer, Consultation):
        chosen = _ask(load_model(own.card.tool, own.card.counterpart), entered, own.survived)
        if isinstance(chosen, NoFigure):
            answer = replace(answer, withheld=chosen.withheld)
    return answer, entered


def counterpart(
    consultation: Consultation, values: Mapping[str, object]
) -> tuple[Card, Consultation | NoFigure] | None:
    """The same patient under the other model, unless that figure was just withheld."""
    card = consultation.card
    if card.counterpart is None or consultation.withheld:
        return None
    other = load_model(card.tool, card.counterpart)
    return other.card, _ask(other, values, consultation.survived)


def no_figure(model: Model, eligibility: Eligibility) -> NoFigure | None:
    """Why one patient gets no figure, if that is so."""
    if eligibility.problems:
        fields = {field.name: field for field in model.card.inputs}
        causes = [(fields[problem.name], problem.texts[0]) for problem in eligibility.problems]
        return NoFigure(
            missing=[field for field, cause in causes if cause == REQUIRED],
            problems=[(field, cause) for field, cause in causes if cause != REQUIRED],
        )
    for rule, _ in eligibility.excluded:
        return NoFigure([], [], rule.reason, rule.better_model)
    return None


def _ask(model: Model, values: Mapping[str, object], survived: float) -> Consultation | NoFigure:
    eligibility = check_eligibility(model, Table.of_records([values]))
    if refusal := no_figure(model, eligibility):
        return refusal
    patient = eligibility.patients
    months = rules_of(model.card).page_months(model, patient, survived)
    band = model.predictor.predict(patient, months, survived).arms[NO_ARM]
    return Consultation(model, patient, survived, months, band, eligibility.cautions)


def parts_of(whole: Input, card: Card) -> list[Input]:
    """The inputs whose possible values depend on this one."""
    return [
        field
        for field in card.inputs
        if isinstance(field, ChoiceInput) and any(whole.name in c.only_with for c in field.choices)
    ]


def effects(consultation: Consultation) -> list[tuple[Input, float]]:
    """How much each known value adds to the curve at the headline time, largest first.

    Each is measured against the same patient with that one input unknown or, if it has to be
    known, averaged over the cohort. Its parts go with it, or T and N would give stage away.
    """
    card, patient, at = consultation.card, consultation.patient, consultation.at
    spreads = card.cohort.spreads[-1] if card.cohort else {}
    known = [field for field in card.inputs if not np.isnan(patient[field.name][0])]
    fields = [field for field in known if card.counts(field.name) and (spreads or field.optional)]
    if not fields:
        return []
    batches, weights = [], []
    for field in fields:
        spread = None if field.optional else spreads[field.name]
        values, shares = (spread.values, spread.shares) if spread else ([np.nan], [1.0])
        blank = {part.name: np.array([np.nan]) for part in parts_of(field, card)}
        batches.append(varied(patient | blank, field.name, np.array(values)))
        weights.append(np.array(shares) / sum(shares))
    others = consultation.curves_of(
        reconcile(card.inputs, join(batches)), consultation.months[[at]]
    )
    parts = np.split(others[:, 0], np.cumsum([len(shares) for shares in weights])[:-1])
    gains = [consultation.curve[at] - part @ w for part, w in zip(parts, weights, strict=True)]
    return sorted(zip(fields, map(float, gains), strict=True), key=lambda pair: -abs(pair[1]))
