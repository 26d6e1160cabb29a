"""A guided walk through invented patients. A tool's own is `STEPS`, in `paper/walk.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..models.card import Example
from .tool import Tool

Section = Literal["other", "curve", "what-if", "people", "years", "next", "effects", "network"]
NOBODY = Example(label="", values={})


@dataclass(frozen=True)
class Step:
    """One point. Its words hold no result: the model gives those when the step is shown."""

    title: str
    point: str
    model: str
    patient: Example = NOBODY
    # The parts of the result panel to show below the answer's first sentence.
    shows: tuple[Section, ...] = ("curve", "people")
    what_if: Mapping[str, str | float] = field(default_factory=dict)
    # The form's other controls, by the name under which they are stored.
    settings: Mapping[str, float] = field(default_factory=dict)
    # How the title of one of the card's studies starts, to show that and no patient.
    study: str | None = None
    # What that study's chart measures, where its column's name would not tell an audience.
    measure: str | None = None


def steps_of(tool: Tool) -> tuple[Step, ...]:
    return walk.STEPS if (walk := tool.optional("paper.walk")) else ()
