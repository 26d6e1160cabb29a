import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

_REJECTIONS_SHOWN = 10

sheet_option = click.option("--sheet", help="The sheet to read, in a workbook with several.")


@click.command()
@click.argument("tool")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--model", help="By default, the first in `oncurve models list`.")
@click.option("--at", type=float, multiple=True, metavar="MONTHS", help="Repeat for more times.")
@click.option("--survived", default=0.0, metavar="MONTHS", help="Months already lived.")
@click.option(
    "--set", "settings", multiple=True, metavar="INPUT=VALUE", help="One value for every row."
)
@click.option(
    "--date-order", type=click.Choice(["day-first", "month-first"]), help="For dates like 3/4/2020."
)
@sheet_option
def predict(
    tool: str,
    file: Path,
    model: str | None,
    at: tuple[float, ...],
    survived: float,
    settings: tuple[str, ...],
    date_order: Literal["day-first", "month-first"] | None,
    sheet: str | None,
) -> None:
    """Score the patients in a CSV, TSV or Excel file, and write CSV to standard output.

    Exits with 1 if some rows were rejected, and with 2 if the call or file is unusable.
    """
    from ..patients.files import read_file
    from ..reports.spreadsheet import write_csv
    from ..workflows import predict as scoring
    from ..workflows.catalogue import load_model

    chosen = load_model(tool, model)
    table = read_file(file, scoring.expected_columns(chosen.card), sheet)
    table = scoring.with_settings(chosen.card, table, settings)
    prediction = scoring.predict(chosen, table, at, survived, date_order)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    write_csv(prediction.columns, sys.stdout)
    rejected = ~prediction.accepted
    if rejected.any():
        notes = prediction.columns["note"][rejected].tolist()
        report_rejected(prediction.table.row_numbers[rejected].tolist(), notes, len(rejected))
        sys.exit(1)


def report_rejected(rows: Sequence[int], reasons: Sequence[str], total: int) -> None:
    click.echo(f"{len(rows):,} of {total:,} rows were rejected.", err=True)
    for row, reason in zip(rows[:_REJECTIONS_SHOWN], reasons, strict=False):
        click.echo(f"  row {row}: {reason}", err=True)
    if len(rows) > _REJECTIONS_SHOWN:
        click.echo(f"  and {len(rows) - _REJECTIONS_SHOWN:,} more.", err=True)
