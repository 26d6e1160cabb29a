"""The result panel for the choice between ADT alone and intensified treatment."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ...consultation import words
from ...models.model import Model
from ...models.what_if import Frame
from ...patients.checking import REQUIRED
from ...tools.nmcrpc.bedside import evidence
from ...tools.nmcrpc.bedside.network import Networks
from ...tools.nmcrpc.bedside.settings import worth_treating
from ...tools.nmcrpc.bedside.treatments import ADT, INTENSIFIED
from ...tools.nmcrpc.bedside.what_if import treatment_what_if
from ...workflows.consult import in_words, withheld_rows
from ..controls import Payload, controls_payload
from ..templating import render
from .advice import Advice, Benefit, advise_changed
from .figures import arms_figure, psa_figure, psa_visits, visits_figure
from .summary import treatment_summary

_PARTS = ("answer", "legend", "people", "years", "next", "effects", "wide")


def treatment_panel(
    model: Model,
    advice: Advice,
    smallest_gain: float,
    moved: Mapping[str, int],
) -> Payload:
    card, doubling = model.card, advice.doubling
    labels = {field.name: words.in_sentence(field.label) for field in card.inputs}
    faults = [problem for problem in advice.problems if problem.texts[0] != REQUIRED]
    visits, figures = [], {}
    if advice.histories and doubling and advice.histories.usable[0]:
        visits = psa_visits(advice.histories, doubling)
    if visits and doubling:
        figures["psa"] = psa_figure(card, visits, doubling)
    shown = {
        "card": card,
        "advice": advice,
        "problems": [] if advice.refusal else [in_words(fault, card) for fault in faults],
        "missing": [labels[p.name] for p in advice.problems if p not in faults],
        "refusal": advice.refusal,
        "warnings": [*advice.near_cut_points, *advice.cautions],
        "visits": visits,
    }
    if advice.benefit is None or advice.curves is None:
        return {"parts": {"answer": render("treatment/answer.html", **shown)}, "figures": figures}
    benefit, curves, by_visit = advice.benefit, advice.curves, None
    if isinstance(model.predictor, Networks) and len(visits) > 1:
        before, moving = model.predictor.visit_by_visit(advice.patient, np.array([benefit.months]))
        figures["visits"] = visits_figure(card, before, moving)
        ends = (
            map(words.percent, moving.arms[arm].values[[0, -1], 0]) for arm in (ADT, INTENSIFIED)
        )
        by_visit = "{} on ADT alone, and {} intensified".format(*map(" to ".join, ends))
    rows = np.flatnonzero(np.isin(curves.months, card.usual_months)).tolist()
    shown |= {
        "months": curves.months,
        "rows": rows,
        "alone": curves.arms[ADT].values[0],
        "treated": curves.arms[INTENSIFIED],
        "by_visit": by_visit,
        "evidence": evidence,
    }
    parts = {part: render(f"treatment/{part}.html", **shown) for part in _PARTS}
    at = int(np.searchsorted(curves.months, benefit.months))
    describe = partial(_describe, benefit, at, rows, smallest_gain)
    refusals = partial(withheld_rows, model)
    changed = partial(
        treatment_what_if, model, advice.patient, advice.histories, curves.months, moved, refusals
    )

    def panel_of(frame: Frame) -> Payload:
        other = advise_changed(advice, model, frame.patient, smallest_gain)
        return treatment_panel(model, other, smallest_gain, {})

    return {
        "parts": parts | {"source": render("source.html", card=card)},
        "figure": arms_figure(card, curves),
        "figures": figures,
        "crowd": [words.of_100(benefit.adt), words.of_100(benefit.intensified)],
        "summary": partial(treatment_summary, card, advice, visits, rows, smallest_gain),
    } | controls_payload(changed, describe, panel_of)


def _describe(
    own: Benefit, at: int, rows: list[int], smallest_gain: float, frame: Frame
) -> Payload:
    alone, treated = frame.curves.tolist()
    changed = Benefit(own.months, alone[at], treated[at], None)
    worth = worth_treating(np.array(changed.gain), smallest_gain)
    verdict = (
        ""
        if frame.caution
        else f", which {'reaches' if worth else 'falls short of'} your threshold"
    )
    return {
        "figure": "{} of 100 on ADT alone, {} intensified".format(
            *map(words.of_100, frame.curves[:, at])
        ),
        "text": f". The gain goes from {own.gain_in_100} to {changed.gain_in_100} in 100{verdict}.",
        "cells": [f"{words.percent(alone[row])}, {words.percent(treated[row])}" for row in rows],
    }
