"""Train a tool's method on a site's file, and keep the model."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from ..models.card import Card
from ..patients.checking import column_names
from ..patients.files import read_file
from ..patients.table import Table
from ..store import local_models
from ..survival.follow_up import EVENT_NAMES, TIME_NAMES, Coding
from ..tools.tool import find_tool
from ..tools.training import Request, Trained
from .catalogue import model_names
from .predict import join_remarks

_MEASURES = ("c_index", "antolini_c", "auc", "brier", "observed_over_expected")


def train(
    tool: str, file: Path, name: str, coding: Coding, sheet: str | None = None, **settings: Any
) -> tuple[Request, Trained]:
    """`settings` are the other fields of a `Request`."""
    local_models.check_name(name, taken=model_names(tool))
    method = find_tool(tool).fitting("training")
    named = [column for column in (coding.time_column, coding.event_column) if column]
    named += settings.get("scores", ())
    known = [name for field in method.KNOWN_INPUTS for name in column_names(field)]
    table = read_file(file, [*named, *TIME_NAMES, *EVENT_NAMES, *known], sheet)
    with file.open("rb") as data:
        checksum = hashlib.file_digest(data, "sha256").hexdigest()
    request = Request(tool, name, table, checksum, coding, **settings)
    return request, method.train(request)


def rejections(table: Table, trained: Trained) -> tuple[list[int], list[str]]:
    """The number of each rejected row, and why."""
    rejected = ~trained.intake.accepted
    reasons = join_remarks(trained.intake.problems, len(table))
    return table.row_numbers[rejected].tolist(), reasons[rejected].tolist()


def summary(table: Table, trained: Trained) -> Mapping[str, Any]:
    """The figures of `--json`, all from patients that the model had not seen."""
    card, intake = trained.card, trained.intake
    rows, reasons = rejections(table, trained)
    return {
        "model": card.name,
        "basis": card.basis,
        **(_score_figures(card) if card.outcomes else _survival_figures(card)),
        "rejected": len(rows),
        "inputs": [field.name for field in card.inputs if field.name not in card.auxiliary],
        "left_out": intake.left_out,
        "notes": intake.notes,
        "warnings": card.notices,
        "rejected_rows": dict(zip(rows, reasons, strict=True)),
        "studies": [study.model_dump(exclude={"chart"}) for study in card.studies],
    }


def _survival_figures(card: Card) -> dict[str, Any]:
    held_out = card.validation[0]
    estimates = {name: getattr(held_out, name) for name in _MEASURES}
    return {
        "patients": held_out.patients,
        "events": held_out.events,
        "horizon_months": held_out.horizon_months,
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
    }


def _score_figures(card: Card) -> dict[str, Any]:
    """With several outcomes, `r2` and `r2_mid` are means over them."""
    tests = card.score_validation
    return {
        "patients": max(test.patients for test in tests),
        "r2": fmean(test.r2.value for test in tests),
        "r2_mid": fmean(test.r2_mid for test in tests),
        "outcomes": {
            test.outcome: test.model_dump(exclude={"outcome"})
            | {"r2": test.r2.value, "r2_interval": [test.r2.low, test.r2.high]}
            for test in tests
        },
    }
