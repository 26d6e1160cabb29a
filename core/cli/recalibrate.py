from pathlib import Path
from typing import Any

import click

from ._files import cohort_options, dataset_from_options, model_option, new_model_options
from ._output import report_saved
from ._user import who
from ._validation import finish, json_option, report_option, save_report, show


@click.command()
@click.argument("tool")
@cohort_options
@new_model_options
@model_option
@json_option
@report_option
def recalibrate(
    tool: str,
    name: str,
    model: str | None,
    population: str,
    era: str,
    simulated: bool,
    as_json: bool,
    report: Path | None,
    rejected: Path | None,
    **given: Any,
) -> None:
    """Move a model's level and slope to your patients, and save it under a new name.

    Exits with 1 if some rows were rejected, and with 2 if the call or file is unusable.
    """
    from ..workflows.catalogue import load_model
    from ..workflows.validation import recalibrate as recalibration
    from ..workflows.versions import check_new_name, keep_model

    chosen = load_model(tool, model)
    check_new_name(tool, name)
    dataset = dataset_from_options(chosen.card, given, rejected)
    done = recalibration.recalibrate(chosen, dataset, name, population, simulated, era)
    save_report(report, dataset, done.after, done.before)
    keep_model(done.card, done.arrays, who(), done.ids, made_from=done.origin)
    show(dataset, done.summary() if as_json else None, done.after, done.before)
    report_saved(done.card)
    finish(dataset, done.after, rejected)
