"""Slow work on a file is done once, and its result lasts while what it rests on is unchanged."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from core.errors import InputError

from .messages import on_page

Result = TypeVar("Result")


class _Kept(NamedTuple):
    subject: object
    follows: object
    result: Any
    error: str


def kept(
    key: str, subject: object, asked: bool, work: Callable[[], Result], follows: object = None
) -> Result | None:
    """A change of `subject` drops the result, and a change of `follows` makes it again."""
    last: _Kept | None = st.session_state.get(key)
    if last and last.subject != subject:
        last = st.session_state[key] = None
    if asked or (last and last.follows != follows):
        with st.spinner("Working"):
            try:
                last = _Kept(subject, follows, work(), "")
            except InputError as error:
                last = _Kept(subject, follows, None, str(error))
            st.session_state[key] = last
    if last and last.error:
        st.error(on_page(last.error))
    result: Result | None = last.result if last else None
    return result


def always_kept(key: str, subject: object, work: Callable[[], Result]) -> Result | None:
    """For work that needs no button."""
    last: _Kept | None = st.session_state.get(key)
    return kept(key, subject, last is None or last.subject != subject, work)
