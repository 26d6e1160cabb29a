"""Streamlit reads labels as Markdown, and a local model's labels come from a user's file."""

import re


def plain(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
