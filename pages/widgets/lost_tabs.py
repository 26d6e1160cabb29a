"""Each tab's consultations, kept while its connection is lost, as when a phone is locked.

A whole session is kept for two minutes. That can hold an analyst's file of a million rows,
so only this small part of it is kept for longer.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Generic, TypeVar

SESSION_MINUTES, KEPT_MINUTES = 2, 30
MOST_KEPT = 2000

Held = TypeVar("Held")


@dataclass
class _Tab(Generic[Held]):
    user: str
    held: Held
    # When it was first found to be without a connection.
    lost_at: float | None = None


class LostTabs(Generic[Held]):
    """By the ID of Streamlit's session, which is random and known only to its tab."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._tabs: dict[str, _Tab[Held]] = {}
        self._clock, self._lock = clock, Lock()

    def keep(self, session_id: str, user: str, held: Held) -> None:
        with self._lock:
            self._tabs[session_id] = _Tab(user, held)

    def find(self, session_id: str, user: str) -> Held | None:
        tab = self._tabs.get(session_id)
        return tab.held if tab and tab.user == user else None

    def sweep(self, is_connected: Callable[[str], bool]) -> list[str]:
        """Forget those lost for too long and, of too many, those lost first.

        Returns the tabs whose whole sessions are due to be closed.
        """
        now, lost = self._clock(), {}
        with self._lock:
            for session_id, tab in self._tabs.items():
                if is_connected(session_id):
                    tab.lost_at = None
                else:
                    tab.lost_at = lost[session_id] = now if tab.lost_at is None else tab.lost_at
            for place, session_id in enumerate(sorted(lost, key=lost.__getitem__, reverse=True)):
                if place >= MOST_KEPT or now - lost[session_id] > 60 * KEPT_MINUTES:
                    del self._tabs[session_id]
        return [session_id for session_id in lost if now - lost[session_id] >= 60 * SESSION_MINUTES]
