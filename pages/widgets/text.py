"""Streamlit reads labels as Markdown, and a local model's labels come from a user's file."""

import re

# A screen reader is given the label with its backslashes, so harmless marks are left alone.
_MARKUP = re.compile(r"[!#$&*+.:<=>@\[-`{-~]|(?<=\d)\)|(?<![a-z])-|-(?![a-z])")


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
