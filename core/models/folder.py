"""A model on disk: `card.json` and `arrays.npz`. Loading one runs no code."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from ..drafts import draft_of
from ..errors import InputError
from . import check_model, format_1
from .adjusted import recalibrated
from .card import FORMAT_VERSION, Card
from .model import Arrays, Kind, Model

CARD, ARRAYS = "card.json", "arrays.npz"
_DAMAGE = (
    *(OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
)


def save(folder: Path, card: Card, arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with draft_of(folder / ARRAYS) as arrays_file, draft_of(folder / CARD) as card_file:
        np.savez_compressed(arrays_file, allow_pickle=False, **arrays)
        card_file.write_text(card_json(card), encoding="utf-8")


def card_json(card: Card) -> str:
    """Indented, with each list or record of bare numbers on one line, to be readable."""
    numeric = r'(?:\n\s*(?:"\w+": )?-?\d[\d.e+-]*,?)+\n\s*'
    text = card.model_dump_json(indent=2)
    return re.sub(rf"(?<=[\[{{]){numeric}(?=[\]}}])", lambda m: " ".join(m[0].split()), text) + "\n"


def load(folder: Path, kinds: Mapping[str, Kind]) -> Model:
    """A shipped model. The tests put each through `read`, so a consultation need not."""
    try:
        card = Card.model_validate_json((folder / CARD).read_bytes())
        return assemble(card, _read_arrays((folder / ARRAYS).read_bytes()), kinds)
    except _DAMAGE as error:
        raise InputError(f"model: the files of {folder.name} are damaged. Reinstall.") from error


def read(name: str, card_file: bytes, arrays_file: bytes, kinds: Mapping[str, Kind]) -> Model:
    """Refuses files that do not fit together, or that give impossible figures.

    `archive.unpack` has limited their size.
    """
    try:
        stored = json.loads(card_file)
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"model: {name} was saved by a newer Oncurve. Upgrade to use it.")
        check_model.require_finite(stored)
        card = Card.model_validate(
            format_1.upgraded(stored) if stored["format_version"] == 1 else stored
        )
        check_model.check_card(card)
        check_model.require(card.kind in kinds, "its kind is not one of this tool's")
        model = assemble(card, _read_arrays(arrays_file), kinds)
        check_model.check_answers(model)
        return model
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"model: the files of {name} are damaged ({_cause(error)}).") from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"[:200]
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def _read_arrays(file: bytes) -> Arrays:
    with np.load(io.BytesIO(file), allow_pickle=False) as stored:
        arrays = dict(stored)
    check_model.check_arrays(arrays)
    return arrays


def assemble(card: Card, arrays: Arrays, kinds: Mapping[str, Kind]) -> Model:
    return Model(card, recalibrated(kinds[card.kind](card, arrays), card.recalibration), arrays)
