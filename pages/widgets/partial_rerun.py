"""Most changes leave the form as it is, so only the result need be made and sent again."""

from collections.abc import Callable

import streamlit as st

from .streamlit_internals import is_fragment_run

RESULT = "result"


class Watch:
    """Remembers what a drawing was made from, to tell when it is out of date."""

    def __init__(self) -> None:
        self._read: list[tuple[Callable[[], object], object]] = []

    def __call__(self, read: Callable[[], bool]) -> bool:
        self._read.append((read, value := read()))
        return value

    def is_unchanged(self) -> bool:
        return all(read() == value for read, value in self._read)


def rerun_only_the_result() -> None:
    """From a widget's callback. A run of the whole app, as for another page, is left to go on."""
    if is_fragment_run():
        st.rerun(RESULT)
