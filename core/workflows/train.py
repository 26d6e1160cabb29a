"""Train a tool's method on a site's file, and keep the model."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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
    held_out = card.validation[0]
    estimates = {name: getattr(held_out, name) for name in _MEASURES}
    rows, reasons = rejections(table, trained)
    return {
        "model": card.name,
        "basis": card.basis,
        "patients": held_out.patients,
        "events": held_out.events,
        "rejected": len(rows),
        "horizon_months": held_out.horizon_months,
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
        "inputs": [field.name for field in card.inputs],
        "left_out": intake.left_out,
        "notes": intake.notes,
        "rejected_rows": dict(zip(rows, reasons, strict=True)),
        "studies": [study.model_dump(exclude={"chart"}) for study in card.studies],
    }
