"""The clinical and statistical terms that results use. A page explains those that it shows."""

import re
from pathlib import Path

from ..data_files import read_toml

_TERMS = read_toml(Path(__file__).with_suffix(".toml"))


def terms_in(text: str) -> dict[str, str]:
    text = " ".join(text.split())
    return {
        term: _TERMS[term]
        for term in sorted(_TERMS, key=str.lower)
        if re.search(rf"\b{term}s?\b", text, re.IGNORECASE)
    }
