"""What a result panel hands over, from which printouts, notes and pinned scenarios are made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..models.card import Card
from ..patients.batch import Patients
from ..patients.inputs import Input

Payload = dict[str, Any]
Labels = Mapping[str, Callable[[float], str]]
ALREADY_LIVED = "Has already lived"
# In place of the kind of evidence, for an input that the model ignores in this patient.
NOT_COUNTED = "does not move this estimate"


@dataclass(frozen=True)
class Crowd:
    """An icon array of 100 people: one or two counted groups, and what to call the rest."""

    title: str
    groups: list[tuple[int, str]]
    rest: str


@dataclass(frozen=True)
class Chart:
    """Curves over numbers, or bars over names. The lines are in the order of a what-if's curves."""

    x_title: str
    y_title: str
    x: Sequence[float] | Sequence[str]
    lines: Mapping[str, Sequence[float | None]]
    # Of a height in words.
    decimals: int = 0

    @property
    def has_bars(self) -> bool:
        return any(isinstance(place, str) for place in self.x)


@dataclass(frozen=True)
class Summary:
    card: Card
    patient: Patients
    unknown: Sequence[Input]
    # For the patient: a heading, and sentences addressed to them.
    heading: str
    plain: list[str]
    crowds: list[Crowd]
    chart: Chart
    # The table of results. It starts with the rows for which a what-if has cells.
    figures: dict[str, str]
    # What was entered besides the card's inputs.
    also_entered: dict[str, str] = field(default_factory=dict)
    # Inputs that word their values in their own way.
    labels: Labels = field(default_factory=dict)
    # The HTML whose paragraphs are printed, if that is not the panel's whole answer.
    answer: str | None = None
    # What must be done before this result can be pinned.
    before_pinning: str | None = None


@dataclass(frozen=True)
class Change:
    """The what-if that is on screen. It has no curves if it gets no figure."""

    # By the input's label.
    values: dict[str, str]
    evidence: set[str]
    sentence: str
    caution: str
    curves: list[list[float]]
    cells: list[str]
    # What the page says of making this change, as against what it says of the changed patient.
    notes: list[str]
    # Makes the panel that the changed patient would get, if entered on the form.
    panel: Callable[[], Payload]
