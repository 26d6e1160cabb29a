import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from .predict import report_rejected, sheet_option

if TYPE_CHECKING:
    from ..tools.tool import Option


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


def _as_click(option: "Option") -> click.Option:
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


def _columns_option(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(name, multiple=True, metavar="COLUMN", help=f"{help} May be repeated.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="The new model's name.")
@click.option(
    "--outcome",
    multiple=True,
    metavar="COLUMN",
    help="The event column, if it is not `event`; or each score to predict.",
)
@click.option("--event-value", multiple=True, metavar="VALUE", help="A value that is the event.")
@click.option("--time", metavar="COLUMN", help="The follow-up column, if not `time_months`.")
@click.option("--time-unit", type=click.Choice(["days", "weeks", "months", "years"]))
@_columns_option("--ignore", "Leave this column out.")
@_columns_option("--keep", "Use this column although it looks like a leak or an identifier.")
@_columns_option("--category", "This column's numbers are codes, not amounts.")
@click.option("--population", default="this site's patients", help='Completes "among ...".')
@click.option("--simulated", is_flag=True, help="The patients are not real; mark every result.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--cores", type=click.IntRange(1), help="By default, all.")
@click.option("--json", "as_json", is_flag=True, help="Print the held-out figures as JSON.")
@sheet_option
def _train(file: Path, name: str, as_json: bool, **given: Any) -> None:
    """Train on the patients in a CSV, TSV or Excel file, and save a local model.

    Exits with 1 if the model was saved but some rows were rejected, and with 2 if the call or
    file is unusable.
    """
    from ..tools.tool import find_tool

    tool = click.get_current_context().command.name or ""
    # First, so that a missing library is named with the command that installs it.
    find_tool(tool).fitting("training")
    from ..reports.about import about_page, training_text
    from ..store import local_models
    from ..survival.follow_up import Coding
    from ..survival.intake import ColumnChoices
    from ..workflows import train as training

    take = given.pop
    outcomes, learns_scores = take("outcome"), find_tool(tool).learns_scores
    if len(outcomes) > 1 and not learns_scores:
        raise InputError(f"--outcome: {tool} learns one event, so give one column.")
    if learns_scores and any(given[each] for each in ("time", "time_unit", "event_value")):
        raise InputError(f"--time, --time-unit and --event-value do not apply to {tool}.")
    event = outcomes[0] if outcomes and not learns_scores else None
    request, trained = training.train(
        tool,
        file,
        name,
        Coding(take("time"), take("time_unit"), event, take("event_value")),
        scores=outcomes if learns_scores else (),
        sheet=take("sheet"),
        columns=ColumnChoices(take("ignore"), take("keep"), take("category")),
        population=take("population"),
        is_simulated=take("simulated"),
        seed=take("seed"),
        cores=take("cores") or -1,
        options=given,
    )
    folder = local_models.add(trained.card, trained.arrays, about_page(trained.card))
    for note in trained.intake.notes:
        click.echo(note, err=True)
    for column, reason in trained.intake.left_out.items():
        click.echo(f"Left out {column}: {reason}.", err=True)
    rows, reasons = training.rejections(request.table, trained)
    if rows:
        report_rejected(rows, reasons, len(request.table))
    summary = training.summary(request.table, trained)
    click.echo((json.dumps(summary, indent=2) if as_json else training_text(trained.card)).encode())
    click.echo(
        f"Saved {name}. Its report, with charts, is {folder / local_models.REPORT}", err=True
    )
    sys.exit(1 if rows else 0)
