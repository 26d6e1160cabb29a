"""The models that a site has trained, one folder each under ONCURVE_HOME."""

import os
import re
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from ..errors import InputError
from ..models import folder
from ..models.card import Card
from ..models.model import Arrays
from ..patients.spelling import quoted

REPORT = "report.html"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def home() -> Path:
    return Path(os.environ.get("ONCURVE_HOME") or user_data_path("oncurve", appauthor=False))


def folders(tool: str) -> dict[str, Path]:
    cards = sorted((home() / "models" / tool).glob(f"*/{folder.CARD}"))
    return {card.parent.name: card.parent for card in cards if _NAME.fullmatch(card.parent.name)}


def check_name(name: str, taken: list[str]) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"name: {quoted(name)} must be 1 to 60 letters, digits, hyphens or underscores."
        )
    if name.lower() in map(str.lower, taken):
        raise InputError(f"name: a model called {name} already exists. Choose another name.")


def add(card: Card, arrays: Arrays, report: str) -> Path:
    """Save a new model. It appears whole or not at all, and never replaces another."""
    target = home() / "models" / card.tool / card.name
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
            folder.save(Path(scratch) / card.name, card, arrays)
            (Path(scratch) / card.name / REPORT).write_text(report, encoding="utf-8")
            (Path(scratch) / card.name).rename(target)
    except OSError as error:
        raise InputError(f"name: {target} cannot be written ({error.strerror}).") from error
    return target
