"""What `validate` and `recalibrate` share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..drafts import draft_of
from ..errors import InputError
from ._output import exit_with_rejected

if TYPE_CHECKING:
    from ..workflows.files.dataset import Dataset
    from ..workflows.validation.validated import Validated

json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
report_option = click.option(
    "--report", type=click.Path(path_type=Path), metavar="FILE.html", help="Save a full report."
)


def save_report(
    path: Path | None, dataset: "Dataset", validated: "Validated", before: "Validated | None" = None
) -> None:
    from ..reports.validation.report import validation_report

    if path is None:
        return
    # A slip of the hand must not write over the patients' file.
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report: {path} must end in .html.")
    with draft_of(path) as draft:
        draft.write_text(validation_report(validated, dataset, before), encoding="utf-8")


def show(
    dataset: "Dataset",
    summary: Mapping[str, Any] | None,
    validated: "Validated",
    before: "Validated | None" = None,
) -> None:
    """As JSON, if there is a summary."""
    from ..reports.validation.report import validation_text
    from ..workflows.validation.cohort import what_was_read

    reading = what_was_read(validated.card, dataset, validated.cohort)
    click.echo(reading, err=True)
    for note in [*validated.notes, *(validated.warnings if summary else ())]:
        click.echo(note, err=True)
    if summary:
        click.echo(json.dumps({**summary, "reading": reading.as_dict()}, indent=2))
    else:
        click.echo(validation_text(validated, before).rstrip().encode())


def finish(dataset: "Dataset", validated: "Validated", rejected: Path | None) -> None:
    cohort = validated.cohort
    exit_with_rejected(dataset.table, cohort.rejected_rows, cohort.reasons, rejected)
