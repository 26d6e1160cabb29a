"""Buttons that change what is stored: however often one is pressed, it acts once and says so.

Streamlit answers a second press by stopping the run of the first at its next call, which may be
after the change and before its message. `assets/tab.js` drops the second click of a double click;
this is for presses that a slow connection delivers together.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import streamlit as st

# A message outlasts the runs that repeated presses start.
_SHOWN_SECONDS = 3


@dataclass
class _Changes:
    # A stopped run finishes its change in its own thread, and the next run waits for it.
    lock: Lock = field(default_factory=Lock)
    count: int = 0
    message: str = ""
    shown_until: float = 0


def _changes() -> _Changes:
    changes: _Changes = st.session_state.setdefault("changes", _Changes())
    return changes


def fresh_key(name: str) -> str:
    """A widget with this key starts anew after each change."""
    changes = _changes()
    with changes.lock:
        return f"{name}-{changes.count}"


def button(label: str, key: str = "", submits: bool = False, **options: Any) -> bool:
    """Deaf to any press from before the last change.

    Its form must not be `clear_on_submit`, or a second press would replace the first with blanks.
    """
    draw = st.form_submit_button if submits else st.button
    return draw(label, key=fresh_key(key or label), **options)


def make(change: Callable[[], str]) -> None:
    """Make a change, keep what it returns as the message, and draw the page again."""
    changes = _changes()
    with changes.lock:
        changes.message = ""
        changes.message, changes.shown_until = change(), math.inf
        changes.count += 1
    st.rerun()


def message() -> str:
    """That of the change just made, if any."""
    changes = _changes()
    with changes.lock:
        now = time.monotonic()
        changes.shown_until = min(changes.shown_until, now + _SHOWN_SECONDS)
        return changes.message if now < changes.shown_until else ""
