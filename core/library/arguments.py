"""How the public functions take a model, patients and keywords."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import click
import pandas as pd

from ..cli import main
from ..errors import InputError
from ..models.card import Card
from ..models.model import Model
from ..patients.table import Table
from ..tools.layout import layout_of
from ..workflows.catalogue import load_model
from ..workflows.files.dataset import Dataset, load_dataset, open_table, prepare
from ..workflows.files.options import mapping_from_options

Patients: TypeAlias = (
    Mapping[str, Any] | Sequence[Mapping[str, Any]] | pd.DataFrame | str | os.PathLike[str]
)
ModelChoice: TypeAlias = str | Model | None
# The options whose work a function's own arguments or its result do.
_NOT_KEYWORDS = {"model", "name", "json", "out", "report", "rejected", "background"}


def options_of(command_line: str, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """What a command, such as "train lung", would be given with these keywords for options."""
    command: Any = main
    for word in command_line.split():
        command = command.get_command(click.Context(command), word)
    options = {each.opts[0][2:].replace("-", "_"): each for each in command.params}
    options = {
        name: option
        for name, option in options.items()
        if isinstance(option, click.Option) and name not in _NOT_KEYWORDS
    }
    if unknown := keywords.keys() - options.keys():
        raise InputError(f"{min(unknown)}: this is not one of the keywords {', '.join(options)}.")
    typed = {
        options[name].name: _repeated(value) if options[name].multiple else str(value)
        for name, value in keywords.items()
        if value is not None
    }
    try:
        parser = click.Command(None, params=list(options.values()))
        return parser.make_context(None, [], default_map=typed).params
    except click.BadParameter as error:
        assert error.param is not None
        raise InputError(f"{error.param.opts[0]}: {error.message}") from None


def _repeated(value: Any) -> list[str]:
    """One value, several, or a dict for an option that takes NAME=VALUE."""
    if isinstance(value, Mapping):
        return [f"{name}={'' if each is None else each}" for name, each in value.items()]
    return list(map(str, value if pd.api.types.is_list_like(value) else [value]))


def with_keywords(message: str) -> str:
    """Where a message names an option such as --time-unit, name `time_unit` instead."""

    def keyword(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        # An error begins with the bare name of what is wrong.
        return f"`{name}`" if option.start() else name

    return re.sub(r"(?<![^\s(])--([a-z][a-z-]*)", keyword, message)


@contextmanager
def naming_keywords() -> Iterator[None]:
    """For a public function, whose errors come from code that the command line shares."""
    try:
        yield
    except InputError as error:
        error.args = (with_keywords(str(error)),)
        raise


def chosen_model(tool: str, model: ModelChoice) -> Model:
    if not isinstance(tool, str):
        raise InputError("tool: give its name, such as 'lung'.")
    if model is None or isinstance(model, str):
        return load_model(tool, model)
    if not isinstance(model, Model):
        raise InputError("model: give a name, one of `models()`, or a result's `model`.")
    if model.card.tool != tool:
        raise InputError(f"model: {model.card.name} is for {model.card.tool}, not for {tool}.")
    return model


def dataset_of(
    card: Card, patients: Patients, options: Mapping[str, Any], to_train: bool = False
) -> Dataset:
    """The patients, read as a file is."""
    mapping, settings = mapping_from_options(card.tool, options), options["settings"]
    if isinstance(patients, str | os.PathLike):
        return load_dataset(card, Path(patients), options["sheet"], mapping, settings, to_train)
    # Patients are often indexed by their ID, which says who is repeated and who is simulated.
    if isinstance(patients, pd.DataFrame) and any(patients.index.names):
        patients = _with_index(patients)
    if not len(table := table_of(card, as_frame_if_columns(patients), options.get("sheet"))):
        raise InputError("patients: none were given.")
    opened = open_table(card, "a table from Python", table, _checksum(table))
    return prepare(card, opened, mapping, settings, to_train)


def _checksum(table: Table) -> str:
    """Takes the place of a file's, so that a model knows the patients that it was fitted to."""
    digest = hashlib.sha256()
    for name, column in zip(table.names, table.columns, strict=True):
        cells = pd.Series(column).astype(str).to_numpy() if column.dtype == object else column
        digest.update(name.encode() + pd.util.hash_array(cells).tobytes())
    return digest.hexdigest()


def as_frame_if_columns(patients: Patients) -> Any:
    if isinstance(patients, Mapping) and any(map(pd.api.types.is_list_like, patients.values())):
        try:
            return pd.DataFrame(patients)
        except ValueError as error:
            raise InputError(f"patients: {error}.") from None
    return patients


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Visits are often indexed by patient. An index that may say whose they are is a column."""
    index = frame.index
    # Joined frames number their rows 0, 1, 2, 0, and patients' visits lie together: 1, 1, 2, 2.
    counts_rows = pd.api.types.is_integer_dtype(index) and not index.is_monotonic_increasing
    if index.names == [None] and (index.is_unique or counts_rows):
        return frame
    levels = index.set_names(range(index.nlevels)).to_frame()
    levels.columns = ["index" if name is None else name for name in index.names]
    return pd.concat([levels.loc[:, ~levels.columns.isin(frame.columns)], frame], axis=1)


def table_of(card: Card, patients: Any, sheet: str | None = None) -> Table:
    if sheet:
        raise InputError("sheet: this applies only if `patients` is the path of a workbook.")
    if isinstance(patients, pd.DataFrame):
        layout = layout_of(card)
        if layout.has_visits and layout.holds_visits(
            card, table := Table.of_frame(_with_index(patients))
        ):
            return table
        return Table.of_frame(patients)
    records = [dict(patients)] if isinstance(patients, Mapping | pd.Series) else patients
    if not isinstance(records, list | tuple) or not all(isinstance(r, Mapping) for r in records):
        raise InputError("patients: give a dict, a list of dicts, a DataFrame or a file's path.")
    return Table.of_records(records)
