"""The two browser components: the result panel, and a document with figures."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from core.api.vendor import PLOTLY_PATH
from core.paths import ASSETS


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _component(name: str, html: str) -> Callable[..., Any]:
    path = f"const PLOTLY_PATH = {json.dumps(PLOTLY_PATH)};\n"
    # In a shadow root, Plotly loses its hover labels.
    return st.components.v2.component(
        f"oncurve_{name}",
        html=html,
        css=_asset("panels.css"),
        js=path + _asset("plotting.js") + _asset(f"{name}.js"),
        isolate_styles=False,
    )


def moved_controls(key: str, serial: int) -> dict[str, int]:
    """Where the user has put the what-if controls of the result with this serial number."""
    state = (st.session_state.get(key) or {}).get("what_if") or {}
    return dict(state["moved"]) if state.get("serial") == serial else {}


def show_result(key: str, data: dict[str, Any]) -> None:
    _component("result", _asset("result.html"))(key=key, data=data, on_what_if_change=lambda: None)


def show_document(key: str, data: dict[str, Any]) -> None:
    _component("document", '<div class="oc oc-document"></div>')(key=key, data=data)
