"""The options of every command that reads a file of patients."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError

if TYPE_CHECKING:
    from ..models.card import Card
    from ..survival.follow_up import Coding
    from ..workflows.files.dataset import Dataset

Command = Callable[..., Any]
_PATH = click.Path(path_type=Path)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _values(*names: str, help: str, metavar: str = "VALUE") -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help} May be repeated.")


model_option = click.option("--model", help="By default, the tool's active model.")
file_argument = click.argument("file", type=_PATH)
sheet_option = click.option("--sheet", help="The sheet to read, in a workbook with several.")
out_option = click.option("--out", type=_PATH, help="Write to this .csv or .xlsx file instead.")
file_options = _together(
    file_argument,
    sheet_option,
    click.option("--mapping", type=_PATH, help="A saved mapping: see `oncurve mapping`."),
    _values("--set", "settings", metavar="INPUT=VALUE", help="One value for every row."),
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first"]),
        help="For dates like 3/4/2020.",
    ),
)
follow_up_options = _together(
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
    _values("--outcome", metavar="COLUMN", help="The event column, if not `event`; or a score."),
    _values("--event-value", help="A value that is the event."),
    _values("--competing-value", help="A value that rules the event out, such as death."),
    _values("--censored-value", help="A value that means no event."),
    _values("--unknown-value", help="A value that means not known, and rejects its row."),
)
new_model_options = _together(
    click.option("--name", required=True, help="The new model's name."),
    click.option("--population", default="this site's patients", help='Completes "among ...".'),
    click.option("--era", default="", help='When they were treated, such as "2015 to 2022".'),
    click.option("--simulated", is_flag=True, help="The patients are not real; mark every result."),
)

rejected_option = click.option(
    "--rejected", type=_PATH, help="Save the rejected rows and reasons, as .csv or .xlsx."
)

_CODING_FIELDS = {
    "time": "time_column",
    "time_unit": "time_unit",
    "from_date": "start_column",
    "to_date": "end_column",
    "event_date": "event_date_column",
    "event_time": "event_time_column",
    "rounded_down": "rounded_down",
    "closing_date": "closing_date",
    "censored_value": "censored_values",
    "unknown_value": "unknown_values",
    "event_value": "event_values",
    "competing_value": "competing_values",
}


def dataset_from_options(
    card: "Card", given: dict[str, Any], *outputs: Path | None, to_train: bool = False
) -> "Dataset":
    """Takes the values of `file_options` and `follow_up_options` out of `given`.

    An option outranks the saved mapping. `outputs` are the spreadsheets that will be written.
    """
    from ..patients.files import contents
    from ..tools.tool import find_tool
    from ..workflows.files.dataset import load_dataset
    from ..workflows.files.mapping import FileMapping, read_mapping

    _check_outputs(given["file"], *outputs)
    path = given.pop("mapping")
    saved = read_mapping(path.name, contents(path), card.tool) if path else None
    mapping = saved or FileMapping(tool=card.tool)
    said = {field: value for name, field in _CODING_FIELDS.items() if (value := given.pop(name, 0))}
    outcomes = given.pop("outcome", ())
    if find_tool(card.tool).learns_scores:
        if said:
            raise InputError(f"{card.tool} has scores, so the options of follow-up do not apply.")
        mapping = mapping.model_copy(update={"scores": outcomes or mapping.scores})
    elif len(outcomes) > 1:
        raise InputError(f"--outcome: {card.tool} has one event, so give one column.")
    elif outcomes:
        said["event_column"] = outcomes[0]
    if order := given.pop("date_order"):
        said["date_order"] = order
    mapping = mapping.model_copy(update={"follow_up": _overruled(mapping.follow_up, said)})
    file, sheet, settings = map(given.pop, ("file", "sheet", "settings"))
    return load_dataset(card, file, sheet, mapping, settings, to_train)


def _overruled(saved: "Coding", said: dict[str, Any]) -> "Coding":
    """What was saved about one column must not be applied to another."""
    if "time_column" in said:
        saved = replace(saved, start_column=None, event_date_column=None)
    if said.keys() & {"time_column", "end_column", "closing_date"}:
        saved = replace(saved, end_column=None, closing_date=None)
    if said.keys() & {"time_column", "start_column", "end_column", "closing_date"}:
        saved = replace(
            saved, time_column=None, time_unit=None, event_time_column=None, rounded_down=False
        )
    if said.keys() & {"event_column", "event_values"}:
        saved = replace(saved, event_values=(), competing_values=(), unknown_values=())
        saved = replace(saved, censored_values=None, others_censored=False, is_usual_event=False)
    return replace(saved, **said)


def _check_outputs(source: Path, *outputs: Path | None) -> None:
    """Before any work is done, and so that no output takes the place of the file or of another."""
    from ..reports.spreadsheet import check_format

    taken = {source.resolve()}
    for path in filter(None, outputs):
        check_format(path)
        if path.resolve() in taken:
            raise InputError(f"{path.name}: this file would be overwritten. Choose another name.")
        taken.add(path.resolve())
