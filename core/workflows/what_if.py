"""Every position of every what-if control, predicted in one batch."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..patients.batch import contradicts, exceeds, join, meets, reconcile
from ..patients.inputs import ChoiceInput, Input
from .consult import Consultation, varied
from .predict import FEW_SIMILAR, exclusions


@dataclass(frozen=True)
class Frame:
    """One changed patient. Without a curve, `withheld` says why."""

    changes: list[tuple[Input, float]]
    survival: Floats | None
    withheld: str | None
    few_similar: bool


@dataclass(frozen=True)
class Control:
    """One input's positions. Its frames hold every other control where it stands."""

    field: Input
    values: Floats
    # The patient's own position; None if the value is unknown.
    own: int | None
    frames: list[Frame]


@dataclass(frozen=True)
class WhatIf:
    controls: list[Control]
    # The position of each control that has been moved.
    moved: dict[str, int]


def what_if(consultation: Consultation, moved: Mapping[str, int]) -> WhatIf:
    card, patient = consultation.card, consultation.patient
    own = {name: float(values[0]) for name, values in patient.items()}
    positions = {f.name: _positions(f, own[f.name]) for f in card.inputs if f.what_if}
    asked = {
        name: values[moved[name] : moved[name] + 1]
        for name, values in positions.items()
        if moved.get(name) in range(len(values))
    }
    changed = reconcile(card.inputs, patient | asked)
    fields = [f for f in card.inputs if f.what_if and meets(f.asked_when, card.inputs, changed)[0]]
    if not fields:
        return WhatIf([], {})
    # From the patient as entered, so that moving a control back restores what it had voided.
    batches = [varied(patient | asked, field.name, positions[field.name]) for field in fields]
    wished = join(batches)
    batch = reconcile(card.inputs, wished)
    survival = consultation.survival_of(batch, consultation.months)
    few = (card.cohort.similar_patients(batch) < FEW_SIMILAR).tolist()
    withheld = {
        int(row): rule.reason
        for rule, excluded in exclusions(card, batch)
        for row in np.flatnonzero(excluded)
    }
    for field in card.inputs:
        too_many = np.flatnonzero(exceeds(field, batch)).tolist()
        withheld |= dict.fromkeys(too_many, f"{field.label} would be more than is possible.")
        # A value as entered gives way to a what-if, but two what-ifs must agree.
        impossible = contradicts(field, card.inputs, wished) & (
            wished[field.name] != own[field.name]
        )
        withheld |= dict.fromkeys(
            np.flatnonzero(impossible).tolist(), f"{field.label} would contradict another value."
        )
    changes: list[list[tuple[Input, float]]] = [[] for _ in survival]
    for field in card.inputs:
        values = wished[field.name]
        is_new = (values != own[field.name]) & ~np.isnan(values)
        for row in np.flatnonzero(is_new & meets(field.asked_when, card.inputs, batch)).tolist():
            changes[row].append((field, float(values[row])))

    def frame(row: int) -> Frame:
        curve = None if row in withheld else survival[row]
        return Frame(changes[row], curve, withheld.get(row), few[row])

    controls, start = [], 0
    for field in fields:
        values = positions[field.name]
        frames = [frame(start + at) for at in range(len(values))]
        at_own = np.flatnonzero(values == own[field.name])
        controls.append(Control(field, values, int(at_own[0]) if len(at_own) else None, frames))
        start += len(values)
    return WhatIf(controls, {name: moved[name] for name in asked})


def _positions(field: Input, own: float) -> Floats:
    if isinstance(field, ChoiceInput):
        return np.flatnonzero([choice.on_form for choice in field.choices]).astype(float)
    slider = field.slider
    steps = np.arange(slider.start, slider.stop + slider.step / 2, slider.step).round(10)
    return steps if np.isnan(own) else np.union1d(steps, [own])
