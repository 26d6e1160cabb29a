"""A consultation as the result panel's script takes it: finished HTML, figures and frames."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any, get_args

from ..consultation.adviser import Adviser, WhatIfAdviser
from ..consultation.answer import Consultation, Refusal, WhatIfResult
from ..consultation.question import Assessment
from ..consultation.sections import Chart, IconArray, Place, Section, Series, each_section
from ..patients.inputs import ChoiceInput
from ..workflows.consult import adviser_of
from ..workflows.what_if import WhatIfs, WordedControl
from . import charts
from .network_view import draw_network
from .snapshot import Snapshot, snapshot_of
from .templating import macros

Payload = dict[str, Any]


class Panel:
    """`moved` has the position of each what-if control that has been moved."""

    def __init__(self, assessed: Assessment | Refusal, moved: Mapping[str, int]) -> None:
        self._moved = moved
        self._adviser: Adviser | None = None
        self.answer: Consultation | Refusal
        if isinstance(assessed, Refusal):
            self.answer = assessed
        else:
            self._adviser = adviser_of(assessed)
            self.answer = self._adviser.answer()

    @property
    def has_result(self) -> bool:
        return isinstance(self.answer, Consultation)

    @cached_property
    def first(self) -> Payload:
        """What is sent at once. `details` names the places that are still to come."""
        return _payload(self.answer)

    @cached_property
    def details(self) -> dict[str, str]:
        """The places that have a section which is slow to make."""
        slow = self._adviser.slow_sections() if self._adviser and self.has_result else []
        places = {section.place for section in slow}
        return _by_place([each for each in (*self.answer.sections, *slow) if each.place in places])

    @cached_property
    def _what_ifs(self) -> WhatIfs | None:
        if self.has_result and isinstance(self._adviser, WhatIfAdviser):
            return WhatIfs(self._adviser, self._moved)
        return None

    def controls(self) -> Payload:
        if self._what_ifs is None:
            return {"controls": [], "moved": {}}
        controls = list(map(_control, self._what_ifs.controls()))
        return {"controls": controls, "moved": self._what_ifs.moved}

    def snapshot(self, typed: Mapping[str, str], warnings: Sequence[str] = ()) -> Snapshot:
        """With the what-if that is on screen."""
        assert isinstance(self.answer, Consultation)
        chosen = self._what_ifs.chosen() if self._what_ifs else None
        return snapshot_of(self.answer, typed, chosen, warnings)


def _payload(answer: Consultation | Refusal) -> Payload:
    card, draw = answer.card, _templates()
    figures = {
        each.name: charts.figure_of(card, each)
        for each in each_section(answer.sections)
        if isinstance(each, Chart | Series)
    }
    if isinstance(answer, Refusal):
        return {"parts": {"answer": draw.refusal(answer)}, "figures": figures}
    if answer.chart is None or answer.icon_array is None:
        return {"parts": {"answer": draw.whole(answer)}, "figures": figures}
    placed = _by_place(answer.sections)
    parts = {
        "answer": draw.paragraphs(answer.paragraphs),
        "legend": draw.legend(answer.chart),
        "people": draw.people(answer.icon_array),
        "source": draw.source(card),
    }
    return {
        "parts": parts | placed,
        "details": [place for place in get_args(Place) if place not in placed],
        "figure": charts.figure_of(card, answer.chart),
        "figures": figures,
        "crowd": _counts(answer.icon_array),
    }


def _control(control: WordedControl) -> Payload:
    return {
        "name": control.field.name,
        "label": control.field.label,
        "evidence": control.evidence,
        "kind": "switch" if isinstance(control.field, ChoiceInput) else "slider",
        "labels": control.labels,
        "own": control.own,
        "frames": [change and _frame(change) for change in control.changes],
    }


@cache
def _templates() -> Any:
    return macros("panel.html", charts=charts, draw_network=draw_network)


def _by_place(sections: Sequence[Section]) -> dict[str, str]:
    draw = _templates()
    places = dict.fromkeys(section.place for section in sections)
    return {p: draw.sections([each for each in sections if each.place == p]) for p in places}


def _counts(icons: IconArray) -> tuple[int, int]:
    """How many are marked without a treatment and with it, or twice the same."""
    first, everyone = icons.groups[0][0], sum(count for count, _ in icons.groups)
    return (everyone, first) if icons.is_harm else (first, everyone)


def _frame(change: WhatIfResult) -> Payload:
    frame: Payload = dict(zip(("lead", "figure", "text"), change.sentence.parts, strict=False))
    shown = {
        "caution": change.caution,
        "curves": change.curves,
        "cells": change.cells,
        "crowd": change.counts,
        "difference": change.difference,
    }
    return frame | {name: value for name, value in shown.items() if value}
