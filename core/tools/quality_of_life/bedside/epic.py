"""EPIC-26: its items, its domains and the rule that scores them (Szymanski et al., 2010).

Labels are short reminders. They are not the validated wording, and not for patients to answer.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Floats
from ....models.card import ScoreOutcome
from ....patients.batch import Patients
from ....patients.inputs import Choice, ChoiceInput, NumberInput, Slider

_POINTS = {4: (0.0, 33.0, 67.0, 100.0), 5: (0.0, 25.0, 50.0, 75.0, 100.0)}
_BOTHER = ("None", "Very small", "Small", "Moderate", "Big")
_RATING = ("Very poor", "Poor", "Fair", "Good", "Very good")


@dataclass(frozen=True)
class Item:
    name: str
    topic: str
    answers: tuple[str, ...] = _BOTHER
    # The first answer's code in the standard coding.
    first: int = 0
    best_first: bool = True

    @property
    def last(self) -> int:
        return self.first + len(self.answers) - 1

    @cached_property
    def field(self) -> NumberInput:
        """Models take the standard code, which keeps the answers in order."""
        return NumberInput(
            name=self.name,
            label=f"{self.topic} (Q{self.name[1:]})",
            optional=True,
            minimum=self.first,
            maximum=self.last,
            whole=True,
            slider=Slider(start=self.first, stop=self.last, step=1),
            what_if="association",
        )

    @cached_property
    def on_form(self) -> ChoiceInput:
        choices = [
            Choice(value=str(code), label=answer)
            for code, answer in enumerate(self.answers, self.first)
        ]
        return ChoiceInput(name=self.name, label=self.field.label, optional=True, choices=choices)

    def answer(self, code: float) -> str:
        return self.answers[int(code) - self.first]

    def points(self, codes: Floats) -> Floats:
        points = _POINTS[len(self.answers)][:: -1 if self.best_first else 1]
        return np.interp(codes, range(self.first, self.last + 1), points)


def _rising(name: str, topic: str, answers: tuple[str, ...] = _RATING) -> Item:
    return Item(name, topic, answers, first=1, best_first=False)


_LEAKS = ("Over once a day", "Daily", "Over once a week", "Weekly", "Hardly ever")
_CONTROL = ("No control", "Often dribbles", "Sometimes dribbles", "Complete")
_FIRMNESS = ("No erections", "Too soft for sex", "Foreplay only", "Firm for intercourse")
_HOW_OFTEN = ("Never", "Under half", "About half", "Over half", "Always")
ITEMS = {
    item.name: item
    for item in (
        _rising("q1", "Leaks urine", _LEAKS),
        _rising("q2", "Urinary control", _CONTROL),
        Item("q3", "Pads a day", ("None", "One", "Two", "Three or more")),
        Item("q4a", "Leaking problem"),
        Item("q4b", "Urinary pain problem"),
        Item("q4c", "Blood in urine problem"),
        Item("q4d", "Weak stream problem"),
        Item("q4e", "Urinary frequency problem"),
        Item("q5", "Overall urinary problem", first=1),
        Item("q6a", "Bowel urgency problem"),
        Item("q6b", "Bowel frequency problem"),
        Item("q6c", "Bowel control problem"),
        Item("q6d", "Blood in stool problem"),
        Item("q6e", "Pelvic pain problem"),
        Item("q7", "Overall bowel problem", first=1),
        _rising("q8a", "Getting an erection"),
        _rising("q8b", "Reaching orgasm"),
        _rising("q9", "Erection firmness", _FIRMNESS),
        _rising("q10", "Erections when wanted", _HOW_OFTEN),
        _rising("q11", "Overall sexual function"),
        Item("q12", "Overall sexual problem", first=1),
        Item("q13a", "Hot flush problem"),
        Item("q13b", "Breast problem"),
        Item("q13c", "Low mood problem"),
        Item("q13d", "Low energy problem"),
        Item("q13e", "Weight change problem"),
    )
}


@dataclass(frozen=True)
class Domain:
    name: str
    label: str
    items: tuple[str, ...]
    answers_needed: int
    # The low end of the range in Skolarus et al., Urology 2015;85:101.
    important_difference: float

    @cached_property
    def field(self) -> NumberInput:
        return NumberInput(
            name=self.name,
            label=f"{self.label} score",
            help="EPIC-26 before treatment, from 0 (worst) to 100 (best).",
            optional=True,
            minimum=0,
            maximum=100,
            slider=Slider(start=0, stop=100, step=5),
            what_if="a different patient",
        )

    @cached_property
    def outcome(self) -> ScoreOutcome:
        return ScoreOutcome(
            name=f"{self.name}_12m",
            label=self.label,
            minimum=0,
            maximum=100,
            important_difference=self.important_difference,
            baseline=self.name,
            month=12,
        )

    def score(self, answers: Patients) -> Floats:
        """The mean of the answered items, or NaN with too few of them."""
        points = np.array([ITEMS[name].points(answers[name]) for name in self.items])
        answered = (~np.isnan(points)).sum(axis=0)
        mean = np.nansum(points, axis=0) / np.maximum(answered, 1)
        return np.where(answered >= self.answers_needed, mean, np.nan)

    def possible_scores(self, answers: Patients) -> tuple[Floats, Floats]:
        """The lowest and highest score that the unanswered items still allow."""
        points = np.array([ITEMS[name].points(answers[name]) for name in self.items])
        return np.nan_to_num(points, nan=0).mean(axis=0), np.nan_to_num(points, nan=100).mean(
            axis=0
        )


DOMAINS = {
    domain.name: domain
    for domain in (
        Domain("incontinence", "Urinary continence", ("q1", "q2", "q3", "q4a"), 4, 6),
        Domain("irritative", "Urinary irritation", ("q4b", "q4c", "q4d", "q4e"), 4, 5),
        Domain("bowel", "Bowel", ("q6a", "q6b", "q6c", "q6d", "q6e", "q7"), 5, 4),
        Domain("sexual", "Sexual", ("q8a", "q8b", "q9", "q10", "q11", "q12"), 5, 10),
        Domain("hormonal", "Hormonal", ("q13a", "q13b", "q13c", "q13d", "q13e"), 4, 4),
    )
}
