"""The quality-of-life result panel, for the published figures or a trained model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ...consultation import words
from ...models.card import Card
from ...models.explanation import Arc, Node
from ...models.model import Model
from ...models.what_if import Frame
from ...patients.table import Table
from ...tools.quality_of_life.bedside.epic import ITEMS
from ...tools.quality_of_life.bedside.inputs import CODING
from ...tools.quality_of_life.bedside.networks import ScoreNetworks
from ...tools.quality_of_life.bedside.outlook import Outlook
from ...tools.quality_of_life.bedside.published import Published
from ...workflows.consult import no_figure
from ...workflows.eligibility import check_eligibility
from ..controls import Payload, controls_payload
from ..figures import for_chart
from ..network_view import draw_network
from ..survival_panel import no_figure_panel
from ..templating import render
from .figures import arms_figure
from .published import published_panel
from .summary import trained_summary

_PARTS = ("answer", "legend", "people", "years", "next")
_ARC_WEIGHT = 0.3


def quality_panel(
    model: Model, values: Mapping[str, object], outcome: int, moved: Mapping[str, int]
) -> Payload:
    card, predictor = model.card, model.predictor
    eligibility = check_eligibility(model, Table.of_records([values]))
    if refusal := no_figure(model, eligibility):
        return no_figure_panel(card, refusal)
    if isinstance(predictor, Published):
        return published_panel(card, predictor.evidence, eligibility.patients)
    assert isinstance(predictor, ScoreNetworks)
    outlook = Outlook(card, predictor, eligibility.patients, outcome)
    used = predictor.layers.features.inputs
    if all(np.isnan(outlook.patient[field.name][0]) for field in used):
        return {"parts": {"answer": render("quality/waiting.html", card=card)}}
    return _trained_panel(outlook, moved)


def _answer_words(card: Card) -> dict[str, Callable[[float], str]]:
    reads_epic = CODING.name in card.auxiliary
    return {name: item.answer for name, item in ITEMS.items() if reads_epic}


def _trained_panel(outlook: Outlook, moved: Mapping[str, int]) -> Payload:
    card, treatment, labels = outlook.card, outlook.networks.treatment, _answer_words(outlook.card)
    choices = dict(enumerate(treatment.choices if treatment else (), 1))
    arms = {row: choice.label for row, choice in choices.items()} or {0: "This patient"}
    code = outlook.patient[treatment.name][0] if treatment else np.nan
    nodes = outlook.beliefs.nodes(outlook.patient)
    unknown = [field for field in outlook.inputs if np.isnan(outlook.patient[field.name][0])]
    shown = {
        "card": card,
        "outlook": outlook,
        "outcome": outlook.outcome,
        "band": outlook.arms,
        "arms": arms,
        "choices": choices,
        "chosen": 0 if np.isnan(code) else int(code) + 1,
        "unsupported": outlook.networks.structure.unsupported,
        "unknown": unknown,
        "treatment_matters": any(
            n.matters for n in nodes if treatment and n.name == treatment.name
        ),
        "describe": lambda field, value: labels.get(field.name, field.describe)(value),
        "good": _good(outlook),
    }
    parts = {part: render(f"quality/{part}.html", **shown) for part in _PARTS}
    own = words.of_100(outlook.chances[0])
    controls = controls_payload(
        partial(outlook.what_if, moved),
        partial(_describe, outlook, list(arms)),
        lambda frame: _trained_panel(replace(outlook, patient=frame.patient), {}),
        labels=labels,
    )
    return {
        "parts": parts | {"source": render("source.html", card=card)},
        "details": {
            "effects": lambda: render(
                "quality/effects.html", scenarios=outlook.scenarios(), **shown
            ),
            "wide": partial(_network, outlook, nodes),
        },
        "figure": arms_figure(outlook, arms),
        "crowd": [own, own],
        "summary": partial(trained_summary, outlook, arms, unknown, labels),
    } | controls


def _good(outlook: Outlook) -> str:
    side = "above" if outlook.outcome.higher_is_better else "below"
    return f"{side} {outlook.beliefs.explained.cut_off:g}"


def _describe(outlook: Outlook, rows: list[int], frame: Frame) -> Payload:
    scores, chances = frame.curves
    own, changed = words.of_100(outlook.chances[0]), words.of_100(chances[0])
    return {
        "figure": f"a score of about {words.whole(scores[0])}",
        "text": f", against {words.whole(outlook.arms.values[0, outlook.at])}. A good outcome in "
        f"{words.how_many(chances[0])} of 100.",
        "curves": [for_chart(scores[rows])],
        "cells": [f"{words.whole(scores[row])}, {words.percent(chances[row])}" for row in rows],
        "crowd": [own, changed],
        "difference": f"What if: {words.difference(changed - own)}",
    }


def _network(outlook: Outlook, nodes: list[Node]) -> str:
    network, good = outlook.beliefs.network, outlook.chances[0]
    states = (f"Good: {_good(outlook)}", "Not good")
    outcome = Node(
        f"{outlook.outcome.label}, later", states, np.array([good, 1 - good]), False, True
    )
    links = [Arc(a, b, _ARC_WEIGHT) for a, b in network.arcs if b < len(nodes)]
    guide = (
        "This network gives the chance of a good outcome, not the score. Blue arrows lead to it."
    )
    return draw_network(outlook.card, [*nodes, outcome], links, network.parents[-1], guide)
