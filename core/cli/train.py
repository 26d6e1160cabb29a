import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ._files import cohort_options, dataset_from_options, new_model_options, repeated
from ._output import exit_with_rejected, report_saved
from ._user import who

if TYPE_CHECKING:
    from ..survival.intake import Account
    from ..tools.tool import TrainingOption


class _ForEachTool(click.Group):
    """One subcommand a tool, with the shared options and the tool's own."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from ..tools.tool import all_tools

        return list(all_tools())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from ..tools.tool import find_tool

        tool = find_tool(cmd_name)
        params = [*_train.params, *map(_as_click, tool.training_options)]
        return click.Command(
            tool.name,
            callback=_train.callback,
            params=params,
            help=_train.help,
            short_help=tool.title,
        )


def _as_click(option: "TrainingOption") -> click.Option:
    return click.Option(
        [f"--{option.name}"],
        help=option.help,
        default=option.default,
        show_default=bool(option.default),
        is_flag=isinstance(option.default, bool) or None,
        multiple=isinstance(option.default, tuple),
        type=click.Choice(option.choices) if option.choices else None,
    )


@click.group(cls=_ForEachTool, subcommand_metavar="TOOL FILE --name NAME")
def train() -> None:
    """Train a tool's method on your own patients."""


@click.command()
@cohort_options
@new_model_options
@repeated("--ignore", metavar="COLUMN", help="Leave this column out.")
@repeated("--keep", metavar="COLUMN", help="Use it although it looks like a leak or an identifier.")
@repeated("--category", metavar="COLUMN", help="This column's numbers are codes, not amounts.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--cores", type=click.IntRange(1), help="By default, all.")
@click.option("--scheduler", metavar="ADDRESS", help="Fit on this Dask cluster.")
@click.option("--check", is_flag=True, help="Only say what would be used and left out.")
@click.option("--background", is_flag=True, help="Start a job and return: see `oncurve jobs`.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def _train(
    name: str,
    scheduler: str | None,
    check: bool,
    background: bool,
    as_json: bool,
    rejected: Path | None,
    **given: Any,
) -> None:
    """Train on the patients in a CSV, TSV or Excel file, and save a local model.

    Exits with 1 if some rows were rejected, and with 2 if the call or file is unusable.
    """
    from ..patients.identity import given_ids
    from ..reports.about import training_text
    from ..workflows import train as training
    from ..workflows.catalogue import load_model
    from ..workflows.jobs import start_training
    from ..workflows.versions import check_new_name, keep_trained

    active = load_model(click.get_current_context().command.name or "").card
    dataset = dataset_from_options(active, given, rejected, to_train=True)
    request = training.request_from_options(active.tool, name, dataset, given)
    table = request.table
    check_new_name(request.tool, name)
    if check or background:
        card, account = None, training.prepare_training_data(request)
    else:
        trained = training.train(request, scheduler)
        card = keep_trained(trained.card, trained.arrays, who(), given_ids(table))
        account = trained.intake
    reading = training.what_was_read(active, table, account)
    # Each column that is not read is named below, with the reason.
    click.echo(replace(reading, unread=[]), err=True)
    _report_account(account)
    if background and not check:
        click.echo(f"Started job {start_training(request, who(), scheduler)}.", err=True)
    if as_json:
        summary = training.summary(table, account, card)
        click.echo(json.dumps({**summary, "reading": reading.as_dict()}, indent=2))
    elif card:
        click.echo(training_text(card).encode())
    elif check:
        for field in account.inputs:
            click.echo(f"Would use {field.name}: {training.read_as(field)}.".encode())
    if card:
        report_saved(card)
    exit_with_rejected(table, *training.rejections(table, account), rejected)


def _report_account(account: "Account") -> None:
    for note in account.notes:
        click.echo(note, err=True)
    for column, reason in account.left_out.items():
        click.echo(f"Left out {column}: {reason}.", err=True)
    for warning in account.warnings:
        click.echo(warning, err=True)
