from pathlib import Path
from typing import Any

import click

from ._files import cohort_options, dataset_from_options, model_option
from ._validation import finish, json_option, report_option, save_report, show


@click.command()
@click.argument("tool")
@cohort_options
@model_option
@click.option("--at", type=float, metavar="MONTHS", help="By default, the model's headline time.")
@json_option
@report_option
def validate(
    tool: str,
    model: str | None,
    at: float | None,
    as_json: bool,
    report: Path | None,
    rejected: Path | None,
    **given: Any,
) -> None:
    """Check a model, unchanged, on patients whose outcome is known.

    Exits with 1 if some rows were rejected, and with 2 if the call or file is unusable.
    """
    from ..workflows.catalogue import load_model
    from ..workflows.validation import validate as validation

    chosen = load_model(tool, model)
    dataset = dataset_from_options(chosen.card, given, rejected)
    validated = validation.validate(chosen, dataset, at)
    save_report(report, dataset, validated)
    show(dataset, validated.summary() if as_json else None, validated)
    finish(dataset, validated, rejected)
