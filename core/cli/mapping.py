from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from ._files import file_argument, model_option, sheet_option

if TYPE_CHECKING:
    from ..models.card import Card
    from ..workflows.files.dataset import Dataset
    from ..workflows.files.mapping import FileMapping


@click.command()
@click.argument("tool")
@file_argument
@model_option
@sheet_option
def mapping(tool: str, file: Path, model: str | None, sheet: str | None) -> None:
    """Print a suggested mapping of a file's columns and values, as JSON.

    Save it, check and complete it, and give it to other commands with --mapping.
    """
    from ..patients.files import contents
    from ..workflows.catalogue import load_model
    from ..workflows.files.dataset import open_file
    from ..workflows.files.suggest import suggest_mapping

    card = load_model(tool, model).card
    opened = open_file(card, file.name, contents(file), sheet)
    suggested = suggest_mapping(card, opened.table)
    click.echo(suggested.to_json().encode(), nl=False)
    for line in _account(card, opened, suggested):
        click.echo(line, err=True)


def _account(card: "Card", opened: "Dataset", suggested: "FileMapping") -> Iterator[str]:
    """What the suggestion would read, and what is still to be answered."""
    from ..patients.spelling import quoted
    from ..workflows.files.dataset import mapped, missing_inputs
    from ..workflows.files.reading import reading_of
    from ..workflows.files.review import misfits, review

    table = mapped(card, opened, suggested).table
    yield from reading_of(card, table, suggested.follow_up.columns).lines()
    for field in missing_inputs(card, table):
        yield f"{field.name}: no column was found, and {card.name} needs one."
    for name, source in suggested.columns.items():
        if source and (cells := [cell for cell, value in source.values.items() if value is None]):
            yield f"{name}: fill in the meaning of {', '.join(map(quoted, cells))}."
    yield from misfits(card, table)
    try:
        found = review(card, opened, suggested)
        yield from (found.summary, *found.cautions)
    except InputError as error:
        yield f"Still open: {error}"
