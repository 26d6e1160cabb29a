"""The patient on one browser tab. It outlives the widgets, which Streamlit forgets when hidden."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.models.card import Example


@dataclass
class _Session:
    # Part of every form widget's key, so that a new patient gets new widgets.
    generation: int = 0
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    # From the clock, so that a tab which outlives its server cannot meet an old number again.
    serial: int = field(default_factory=lambda: int(time.time() * 1000))
    last_shown: object = None


def _session() -> _Session:
    session: _Session = st.session_state.setdefault("oncurve", _Session())
    return session


def values(tool: str) -> dict[str, Any]:
    return _session().values.setdefault(tool, {})


def generation() -> int:
    return _session().generation


def new_patient() -> None:
    """Empties every tool's form, so that the last patient cannot turn up on another page."""
    _session().generation += 1
    _session().values.clear()


def load_example(tool: str, example: Example) -> None:
    _session().generation += 1
    _session().values[tool] = as_entered(example)


def as_entered(example: Example) -> dict[str, Any]:
    return {name: v if isinstance(v, str) else f"{v:g}" for name, v in example.values.items()}


def chosen_model(tool: str) -> str | None:
    return _session().models.get(tool)


def choose_model(tool: str, name: str) -> None:
    _session().models[tool] = name


def serial_of(shown: object) -> int:
    """A number that rises whenever the patient or model changes, and so retires old what-ifs."""
    session = _session()
    if (session.generation, shown) != session.last_shown:
        session.serial, session.last_shown = session.serial + 1, (session.generation, shown)
    return session.serial
