"""The result panel of a survival model: finished HTML, a figure, and each what-if frame."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ..consultation import words
from ..models.card import Card
from ..models.explanation import Explanation
from ..models.what_if import Frame, WhatIf
from ..workflows.consult import (
    Consultation,
    NoFigure,
    consult_changed,
    counterpart,
    effects,
    parts_of,
)
from ..workflows.eligibility import FEW_SIMILAR
from .controls import Payload, controls_payload
from .figures import as_percent, survival_figure, time_axis
from .network_view import network_view
from .second_figure import Other, second_figure
from .summary import ALREADY_LIVED, Chart, Crowd, Summary
from .templating import render

_PARTS = ("answer", "legend", "people", "years", "next", "source")
_NOT_ALL_KNOWN = "Some details are not known yet. Once they are, it could be anywhere from {}."


def no_figure_panel(card: Card, answer: NoFigure) -> Payload:
    return {"parts": {"answer": render("no_figure.html", card=card, answer=answer)}}


def error_panel(message: str) -> Payload:
    return {"parts": {"answer": render("error.html", message=message)}}


def survival_panel(
    answer: Consultation, values: Mapping[str, object], moved: Mapping[str, int]
) -> Payload:
    card, months, band = answer.card, answer.months, answer.band
    assert card.cohort and band.low is not None and band.high is not None
    label, reference = answer.reference()
    similar = int(card.cohort.similar_patients(answer.patient)[0])
    # Where in `months` each row of the table is.
    rows = np.flatnonzero(np.isin(months, card.usual_months) & (months > answer.survived)).tolist()
    explanation = answer.explain()
    inert = {node.name for node in explanation.nodes if not node.matters} if explanation else set()
    spread = _spread(explanation, answer.at) if explanation else None
    other = counterpart(answer, values)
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
        "other": other,
        "knows_nothing": all(np.isnan(answer.patient[field.name][0]) for field in card.inputs),
        "explanation": explanation,
        "spread": spread,
        "inert": inert,
        "part_of": {
            part.name: whole
            for whole in card.inputs
            if whole not in answer.unknown
            for part in parts_of(whole, card)
        },
    }
    parts = {part: render(f"{part}.html", **shown) for part in _PARTS}
    details = {"effects": lambda: render("effects.html", effects=effects(answer), **shown)}
    if explanation:
        details["wide"] = partial(network_view, answer, explanation)
    changed = partial(WhatIf, card.inputs, answer.patient, moved, answer.if_changed)
    return {
        "parts": parts,
        "details": details,
        "figure": survival_figure(card, months, band, label, reference, explanation),
        "crowd": [words.of_100(answer.curve[answer.at])] * 2,
        "summary": partial(_summary, answer, other, rows, spread),
    } | controls_payload(
        changed, partial(_describe, answer, rows), partial(_panel_of, answer, values), inert
    )


def _panel_of(own: Consultation, values: Mapping[str, object], frame: Frame) -> Payload:
    answer, entered = consult_changed(own, values, frame.differences(own.patient))
    if isinstance(answer, NoFigure):
        return no_figure_panel(own.card, answer)
    return survival_panel(answer, entered, {})


def _summary(answer: Consultation, other: Other, rows: list[int], spread: str | None) -> Summary:
    card, curve, band, at = answer.card, answer.curve, answer.band, answer.at
    assert band.low is not None and band.high is not None
    ranges = list(map(words.likely_range, band.low[0], band.high[0]))
    when = f"{words.duration(answer.months[at], spelled=True)} after {card.time_origin}"
    lived = f" who had already lived {words.duration(answer.survived, True)}" * bool(
        answer.survived
    )
    others = [
        f"{words.how_many(curve[row])} after {words.duration(answer.months[row], True)}"
        for row in rows
        if row != at
    ]
    alive = words.alive(card)
    title, x, _ = time_axis(card, answer.months)
    return Summary(
        card,
        answer.patient,
        answer.unknown,
        heading="Your outlook, in numbers",
        plain=[
            f"Of 100 people like you{lived}, {words.how_many(curve[at])} were {alive} {when}.",
            f"This comes from {card.population}. It is an estimate: the true number is likely to "
            f"be {ranges[at]}, and it may be different at your hospital.",
            *([_NOT_ALL_KNOWN.format(spread)] if spread else []),
            *(
                [f"At other times, the number {alive} was {words.listed(others)}."]
                if others
                else []
            ),
            *second_figure(answer, other, lambda p: f"{words.how_many(p)} of 100 {alive}"),
        ],
        crowds=[
            Crowd(
                f"100 people like you, {when}",
                [(words.of_100(curve[at]), f"were {alive}")],
                words.died(card),
            )
        ],
        chart=Chart(title, f"{alive.capitalize()} (%)", x, {"": as_percent(curve)}),
        figures={
            f"{alive.capitalize()} at {words.duration(answer.months[row])}": (
                f"{words.percent(curve[row])} ({ranges[row]})"
            )
            for row in rows
        },
        also_entered={ALREADY_LIVED: words.duration(answer.survived)} if lived else {},
    )


def _spread(explanation: Explanation, at: int) -> str | None:
    low, high = explanation.low[at], explanation.high[at]
    return words.likely_range(low, high) if words.of_100(low) < words.of_100(high) else None


def _describe(answer: Consultation, rows: list[int], frame: Frame) -> Payload:
    survival = frame.curves[0].tolist()
    # From the rounded figures, so that the numbers on the page add up.
    own, changed = words.of_100(answer.curve[answer.at]), words.of_100(survival[answer.at])
    when = words.duration(answer.months[answer.at], spelled=True)
    condition = f" who had lived {words.duration(answer.survived, True)}" if answer.survived else ""
    return {
        "figure": f"{words.how_many(survival[answer.at])} of 100",
        "text": f"{condition} {words.alive(answer.card)} at {when}, "
        f"{words.difference(changed - own)}.",
        "crowd": [own, changed],
        "difference": f"what if: {words.difference(changed - own)}",
        "cells": [words.percent(survival[row]) for row in rows],
    }
