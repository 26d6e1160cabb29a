"""The browser components: the result panel, its what-if frames, and a document with figures."""

import json
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from pydantic_core import to_json

from core.api.vendor import PLOTLY_PATH
from core.paths import ASSETS

_HEAD_START_SECONDS = 0.04


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _component(name: str, html: str) -> Callable[..., Any]:
    path = f"const PLOTLY_PATH = {json.dumps(PLOTLY_PATH)};\n"
    # In a shadow root, Plotly loses its hover labels.
    return st.components.v2.component(
        f"oncurve_{name}",
        html=html,
        js=path + _asset("plotting.js") + _asset(f"{name}.js"),
        isolate_styles=False,
    )


def moved_controls(key: str, serial: int) -> dict[str, int]:
    """Where the user has put the what-if controls of the result with this serial number."""
    state = (st.session_state.get(key) or {}).get("what_if") or {}
    return dict(state["moved"]) if state.get("serial") == serial else {}


def show_result(key: str, serial: int, typed: dict[str, str], panel: dict[str, Any]) -> None:
    def as_bytes(data: dict[str, Any]) -> bytes:
        # Several times quicker than Streamlit's own encoding.
        return to_json(data | {"serial": serial}, inf_nan_mode="null")

    frames = panel.pop("what_if", None)
    result = _component("result", _asset("result.html"))
    result(key=key, data=as_bytes(panel | {"typed": typed}), on_what_if_change=lambda: None)
    # Let the server send the answer, and the browser draw it, before the frames take the processor.
    time.sleep(_HEAD_START_SECONDS)
    no_frames: dict[str, Any] = {"controls": [], "moved": {}}
    _component("frames", "")(key=f"frames-{key}", data=as_bytes(frames() if frames else no_frames))


def show_document(key: str, data: dict[str, Any]) -> None:
    _component("document", '<div class="oc oc-document"></div>')(key=key, data=data)
