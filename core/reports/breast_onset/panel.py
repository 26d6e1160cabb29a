"""The result panel for a healthy woman's risk of breast cancer."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats
from ...consultation import words
from ...models.what_if import Frame, Outcomes, WhatIf
from ...patients.batch import Patients
from ...patients.checking import Remark
from ...patients.inputs import Input
from ...tools.breast_onset.bedside import lifestyle, paper_findings
from ...tools.breast_onset.bedside.checks import has_several_relatives, with_bmi
from ...tools.breast_onset.bedside.inputs import RACE, SAFETY_INPUTS
from ...tools.breast_onset.bedside.onset import LIFETIME_AGE, OnsetModel
from ...tools.breast_onset.bedside.rules import GAIL
from ...workflows.consult import Consultation, NoFigure, consult_changed, counterpart, effects
from ...workflows.eligibility import few_similar
from ..controls import Payload, controls_payload
from ..figures import BLUE, GREY, Figure, as_percent, axis, figure, line, what_if_line, with_hover
from ..second_figure import Other, second_figure
from ..summary import Chart, Crowd, Summary
from ..survival_panel import no_figure_panel
from ..templating import render

_PARTS = ("answer", "legend", "people", "years", "wide")
_ASK_FOR_REFERRAL = (
    "Because two or more of your close relatives have had breast cancer, ask your doctor to refer "
    "you to a family history clinic."
)


def onset_panel(
    answer: Consultation, values: Mapping[str, object], moved: Mapping[str, int]
) -> Payload:
    model, card, months = answer.model.predictor, answer.card, answer.months
    assert isinstance(model, OnsetModel)
    woman = with_bmi(answer.patient)
    age = float(woman["age"][0]) if "age" in woman else np.nan
    average = model.average_risk(woman, months)[0]
    wanted = np.isin(months, card.usual_months) | np.isclose(age + months / 12, LIFETIME_AGE)
    rows = sorted({*np.flatnonzero(wanted & (months > 0)).tolist(), len(months) - 1})
    other = counterpart(answer, values)
    shown = {
        "answer": answer,
        "card": card,
        "fields": {field.name: field for field in card.inputs},
        "period": partial(_period, age),
        "average": average,
        "rows": rows,
        "other": other,
        "understated": card.kind == GAIL and bool(answer.unknown),
        "few_similar": few_similar(card, woman)[0],
        "has_lifestyle": any(field.what_if for field in card.inputs),
        "associations": lifestyle.ASSOCIATIONS,
        "findings": paper_findings,
    }
    parts = {part: render(f"onset/{part}.html", **shown) for part in _PARTS}

    def options() -> str:
        found = lifestyle.lifestyle_options(model, card.inputs, woman, months, months[answer.at])
        return render("onset/next.html", options=found, **shown)

    def factors() -> str:
        found = [pair for pair in effects(answer) if _is_shown_as_effect(pair[0])]
        return render("onset/effects.html", effects=found, **shown)

    # With her weight unknown there is no gain or loss to show.
    inputs = [
        field.model_copy(update={"what_if": None})
        if lifestyle.weight_measure(field) and np.isnan(woman[field.name][0])
        else field
        for field in card.inputs
    ]
    changed = partial(WhatIf, inputs, woman, moved, partial(_if_changed, model, answer, woman))
    metres = float(woman["height_cm"][0]) / 100 if "height_cm" in woman else np.nan
    in_kilograms = (
        {"bmi": lambda bmi: f"{bmi:.1f} ({bmi * metres**2:.0f} kg)"} if metres > 0 else {}
    )
    return {
        "parts": parts | {"source": render("source.html", card=card)},
        "details": {"next": options, "effects": factors},
        "figure": _risk_figure(answer, age, average),
        "crowd": [words.of_100(answer.curve[-1])] * 2,
        "summary": partial(_summary, answer, other, woman, age, average, rows),
    } | controls_payload(
        changed,
        partial(_describe, answer, age, rows),
        partial(_panel_of, answer, values),
        labels=in_kilograms,
        note=lifestyle.ASSOCIATIONS,
    )


def _panel_of(own: Consultation, values: Mapping[str, object], frame: Frame) -> Payload:
    changes = frame.differences(with_bmi(own.patient))
    if "bmi" in changes:
        # Her weight as entered would contradict it.
        changes.setdefault("weight_kg", np.array([np.nan]))
    answer, entered = consult_changed(own, values, changes)
    if isinstance(answer, NoFigure):
        return no_figure_panel(own.card, answer)
    held = Remark.on("", np.array([bool(frame.caution)]), frame.caution)
    return onset_panel(replace(answer, remarks=[*answer.remarks, *held]), entered, {})


def _summary(
    answer: Consultation,
    other: Other,
    woman: Patients,
    age: float,
    average: Floats,
    rows: list[int],
) -> Summary:
    card, risk, months, at = answer.card, answer.curve, answer.months, answer.at
    disease, whole_span = words.in_sentence(card.endpoint), _period(age, months[-1])
    title, x = _time_axis(answer, age)
    return Summary(
        card,
        woman,
        answer.unknown,
        heading="Your chance of breast cancer",
        plain=[
            f"Of 1,000 women like you, {words.how_many_of_1000(risk[at])} develop {disease} "
            f"{_period(age, months[at])}.",
            f"For the average woman of your age, it is {words.how_many_of_1000(average[at])} of "
            f"1,000. This estimate is for {card.population}.",
            *second_figure(answer, other, lambda p: f"{words.how_many_of_1000(p)} of 1,000"),
            *([_ASK_FOR_REFERRAL] if has_several_relatives(woman)[0] else []),
            "Whatever the figure, go to screening when you are invited, and see a doctor about any "
            "change in your breasts.",
            *(["The picture below covers a longer time."] if at < len(risk) - 1 else []),
        ],
        crowds=[
            Crowd(
                f"100 women like you, {whole_span}",
                [(words.of_100(risk[-1]), f"develop {disease}")],
                "do not",
            )
        ],
        chart=Chart(title, "Risk of breast cancer (%)", x, {"": as_percent(risk)}, decimals=1),
        figures={
            f"Risk {_period(age, months[row])}": words.small_percent(risk[row]) for row in rows
        },
    )


def _time_axis(answer: Consultation, age: float) -> tuple[str, list[float]]:
    x = (np.nan_to_num(age) + answer.months / 12).round(2).tolist()
    return "Years from now" if np.isnan(age) else "Age", x


def _is_shown_as_effect(field: Input) -> bool:
    """Not weight, which the model can make look protective. The what-ifs show it safely."""
    return not (lifestyle.weight_measure(field) or field in (RACE, *SAFETY_INPUTS))


def _if_changed(
    model: OnsetModel, answer: Consultation, woman: Patients, changed: Patients
) -> Outcomes:
    shown = lifestyle.shown_risk(model, answer.card.inputs, woman, changed, answer.months)
    held = np.flatnonzero(shown.weight_held).tolist()
    return Outcomes(shown.risk[:, None], cautions=dict.fromkeys(held, lifestyle.WEIGHT_HELD))


def _period(age: float, months: float) -> str:
    if months in (60, 120) or np.isnan(age) or age + months / 12 < LIFETIME_AGE - 1e-6:
        return f"in the next {words.duration(months)}"
    return f"by age {age + months / 12:.0f}"


def _describe(answer: Consultation, age: float, rows: list[int], frame: Frame) -> Payload:
    risk, horizon = frame.curves[0], answer.months[answer.at]
    change = words.of_1000(risk[answer.at]) - words.of_1000(answer.curve[answer.at])
    later = ""
    if change < 0:
        delay = lifestyle.months_later(answer.months, answer.curve, risk, horizon)
        if delay is not None:
            later = f" The same risk would be reached {words.delay(delay)}."
    own, changed = words.of_100(answer.curve[-1]), words.of_100(risk[-1])
    return {
        "figure": f"{words.how_many_of_1000(risk[answer.at])} of 1,000",
        "text": f" {_period(age, horizon)}, {words.difference(change)}.{later}",
        "crowd": [own, changed],
        "difference": f"what if: {words.difference(changed - own)}",
        "cells": [words.small_percent(risk[row]) for row in rows],
    }


def _risk_figure(answer: Consultation, age: float, average: Floats) -> Figure:
    title, x = _time_axis(answer, age)
    # Round, with room for a what-if. A steady axis also spares the browser a full redraw.
    top = 5 * float(np.ceil(30 * max(answer.curve[-1], average[-1])))
    traces = [
        line(x, as_percent(average), "Average woman", GREY, dash="dot"),
        line(x, as_percent(answer.curve), "This woman", BLUE, width=3),
        what_if_line(x),
    ]
    return with_hover(
        figure(
            answer.card,
            traces,
            axis(title, x[0], x[-1]),
            axis("Risk of breast cancer", 0, top, ticksuffix="%"),
        ),
        decimals=1,
    )
