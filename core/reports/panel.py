"""What the result panel's script is sent: finished HTML, a figure, and each what-if frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..models.card import Card
from ..models.explanation import Explanation
from ..patients.inputs import ChoiceInput
from ..workflows.consult import Consultation, NoFigure, counterpart, effects
from ..workflows.predict import FEW_SIMILAR
from ..workflows.what_if import Control, Frame, what_if
from . import words
from .figures import as_percent, survival_figure
from .network_view import network_view
from .templating import render

_PARTS = ("answer", "legend", "people", "years", "next", "effects", "source")
_NO_CHANGE = "Move a control to draw the changed curve over this patient's own."


def result_panel(
    card: Card,
    answer: Consultation | NoFigure,
    values: Mapping[str, object],
    moved: Mapping[str, int],
) -> dict[str, Any]:
    """`card` is the model that the user chose, which need not be the one that answered."""
    if isinstance(answer, NoFigure):
        return {"parts": {"answer": render("no_figure.html", card=card, answer=answer)}}
    card, months, band = answer.card, answer.months, answer.band
    assert band.low is not None and band.high is not None
    label, reference = answer.reference()
    similar = int(card.cohort.similar_patients(answer.patient)[0])
    # Where in `months` each row of the table is.
    rows = np.flatnonzero(np.isin(months, card.usual_months) & (months > answer.survived)).tolist()
    explanation = answer.explain()
    inert = {node.name for node in explanation.nodes if not node.matters} if explanation else set()
    shown = {
        "answer": answer,
        "card": card,
        "labels": {field.name: field.label for field in card.inputs},
        "low": band.low[0],
        "high": band.high[0],
        "rows": rows,
        "reference_label": label,
        "reference": reference,
        "similar": similar if similar < FEW_SIMILAR else None,
        "other": counterpart(answer, values),
        "effects": effects(answer),
        "explanation": explanation,
        "spread": explanation and _spread(explanation, answer.at),
        "inert": inert,
    }
    parts = {part: render(f"{part}.html", **shown) for part in _PARTS}
    if explanation:
        parts["network"] = network_view(answer, explanation)
    changed = what_if(answer, moved)
    controls = sorted(changed.controls, key=lambda control: control.field.name in inert)
    return {
        "parts": parts,
        "figure": survival_figure(card, months, band, reference, explanation),
        "alive": words.of_100(answer.survival[answer.at]),
        "controls": [_control(c, answer, rows, c.field.name in inert) for c in controls],
        "moved": changed.moved,
        "unchanged": {"text": _NO_CHANGE},
    }


def _spread(explanation: Explanation, at: int) -> str | None:
    low, high = explanation.low[at], explanation.high[at]
    return words.likely_range(low, high) if words.of_100(low) < words.of_100(high) else None


def _control(
    control: Control, answer: Consultation, rows: list[int], is_inert: bool
) -> dict[str, Any]:
    field = control.field
    return {
        "name": field.name,
        "label": field.label,
        "evidence": "does not move this estimate" if is_inert else field.what_if,
        "kind": "switch" if isinstance(field, ChoiceInput) else "slider",
        "labels": [field.describe(value) for value in control.values.tolist()],
        "own": control.own,
        "frames": [_frame(frame, answer, rows) for frame in control.frames],
    }


def _frame(frame: Frame, answer: Consultation, rows: list[int]) -> dict[str, Any]:
    if not frame.changes:
        return {"text": _NO_CHANGE}
    lead = f"With {words.listed([words.with_value(*change) for change in frame.changes])}: "
    if frame.survival is None:
        return {"lead": lead, "text": f"no figure. {frame.withheld}"}
    survival = frame.survival.tolist()
    # From the rounded figures, so that the numbers on the page add up.
    gain = words.of_100(survival[answer.at]) - words.of_100(answer.survival[answer.at])
    difference = f"{abs(gain)} {'more' if gain > 0 else 'fewer'}" if gain else "no different"
    when = words.duration(answer.months[answer.at], spelled=True)
    caution = " Few similar patients were in the data." if frame.few_similar else ""
    return {
        "lead": lead,
        "figure": f"{words.how_many(survival[answer.at])} of 100",
        "text": f" alive at {when}, {difference}.{caution}",
        "alive": words.of_100(survival[answer.at]),
        "curve": as_percent(frame.survival),
        "cells": [words.percent(survival[row]) for row in rows],
    }
