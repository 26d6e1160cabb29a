"""The options of every command that reads a file of patients."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError

if TYPE_CHECKING:
    from ..models.card import Card
    from ..workflows.files.dataset import Dataset

Command = Callable[..., Any]
_PATH = click.Path(path_type=Path)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def repeated(*names: str, help: str, metavar: str = "VALUE") -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help} May be repeated.")


model_option = click.option("--model", help="By default, the tool's active model.")
file_argument = click.argument("file", type=_PATH)
sheet_option = click.option("--sheet", help="The sheet to read, in a workbook with several.")
out_option = click.option("--out", type=_PATH, help="Write to this .csv or .xlsx file instead.")
file_options = _together(
    file_argument,
    sheet_option,
    click.option("--mapping", type=_PATH, help="A saved mapping: see `oncurve mapping`."),
    repeated("--set", "settings", metavar="INPUT=VALUE", help="One value for every row."),
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first"]),
        help="For dates like 3/4/2020.",
    ),
    click.option(
        "--rejected", type=_PATH, help="Save the rejected rows and reasons, as .csv or .xlsx."
    ),
)
# For a file of patients with their follow-up.
cohort_options = _together(
    file_options,
    click.option("--time", metavar="COLUMN", help="The follow-up column, if not `time_months`."),
    click.option("--time-unit", type=click.Choice(["days", "weeks", "months", "years"])),
    click.option("--event-time", metavar="COLUMN", help="The time to the event, if kept apart."),
    click.option(
        "--rounded-down", is_flag=True, help="Times count only completed months or years."
    ),
    click.option("--from-date", metavar="COLUMN", help="The date on which follow-up starts."),
    click.option("--to-date", metavar="COLUMN", help="The date of the event or last contact."),
    click.option("--event-date", metavar="COLUMN", help="The event's date, if it is kept apart."),
    click.option("--closing-date", metavar="DATE", help="Everyone was followed up to this day."),
    repeated("--outcome", metavar="COLUMN", help="The event column, if not `event`; or a score."),
    repeated("--event-value", help="A value that is the event."),
    repeated("--competing-value", help="A value that rules the event out, such as death."),
    repeated("--censored-value", help="A value that means no event."),
    repeated("--unknown-value", help="A value that means not known, and rejects its row."),
)
new_model_options = _together(
    click.option("--name", required=True, help="The new model's name."),
    click.option("--population", default="this site's patients", help='Completes "among ...".'),
    click.option("--era", default="", help='When they were treated, such as "2015 to 2022".'),
    click.option("--simulated", is_flag=True, help="The patients are not real; mark every result."),
)


def dataset_from_options(
    card: "Card", given: dict[str, Any], *outputs: Path | None, to_train: bool = False
) -> "Dataset":
    """`given` has the values of `file_options` or `cohort_options`.

    An option outranks the saved mapping. `outputs` are the spreadsheets that will be written.
    """
    from ..workflows.files.dataset import load_dataset
    from ..workflows.files.options import mapping_from_options

    _check_outputs(given["file"], *outputs)
    mapping = mapping_from_options(card.tool, given)
    return load_dataset(card, given["file"], given["sheet"], mapping, given["settings"], to_train)


def _check_outputs(source: Path, *outputs: Path | None) -> None:
    """Before any work is done, and so that no output takes the place of the file or of another."""
    from ..reports.spreadsheet import check_format

    taken = {source.resolve()}
    for path in filter(None, outputs):
        check_format(path)
        if path.resolve() in taken:
            raise InputError(f"{path.name}: this file would be overwritten. Choose another name.")
        taken.add(path.resolve())
