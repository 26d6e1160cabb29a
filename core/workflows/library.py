"""Python's `predict` and `reading`, and how every public function takes patients and a model."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias, get_args

import pandas as pd

from ..errors import InputError
from ..models.card import Card
from ..models.model import Model
from ..patients.dates import DateOrder
from ..patients.table import Table
from ..tools.layout import layout_of
from . import predict as scoring
from .catalogue import load_model
from .files.dataset import Dataset, load_dataset, open_table, prepare, renamed
from .files.options import mapping_from_options
from .files.reading import Reading, reading_of
from .files.settle import settle
from .keywords import FILE_KEYWORDS, checked_keywords, naming_keywords

Patients: TypeAlias = (
    Mapping[str, Any] | Sequence[Mapping[str, Any]] | pd.DataFrame | str | os.PathLike[str]
)
ModelChoice: TypeAlias = str | Model | None
_MOST_LOOSE_COLUMNS = 60


@naming_keywords
def predict(
    tool: str,
    patients: Patients,
    model: ModelChoice = None,
    at: float | Iterable[float] | None = None,
    survived: float = 0,
    date_order: DateOrder | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Predict for one patient (a dict), or several (a DataFrame, a list of dicts or a file's path).

    `model` is a name or a model object, by default the active one. The keywords `sheet`,
    `mapping` and `set` are the command line's options of those names.

    `at` is in months, and defaults to the model's usual times. With `survived`, the results are
    for patients who have already lived that many months. `date_order` settles dates like 3/4/2020.

    Returns a row for each patient: the given columns, the results, `model`, `basis` and `note`.
    A rejected patient has empty results and the reason in `note`. Raises `InputError` if the
    call as a whole is unusable.
    """
    patients = _as_frame_if_columns(patients)
    if date_order not in (None, *get_args(DateOrder)):
        raise InputError("date_order: give day-first or month-first.")
    chosen = chosen_model(tool, model)
    table, saved_order = _table_to_score(chosen.card, patients, keywords)
    date_order = date_order or saved_order
    prediction = scoring.predict(chosen, table, _months(at), survived, date_order)
    columns: dict[str, Any] = dict(prediction.columns)
    index = pd.RangeIndex(len(prediction.table))
    if isinstance(patients, pd.DataFrame) and prediction.table.row_numbers is table.row_numbers:
        index = patients.index
        place_of = {id(given): at for at, given in enumerate((table.as_given or table).columns)}
        for name, echoed in prediction.columns.items():
            if id(echoed) in place_of:
                # With its own type, which NumPy may lack.
                columns[name] = patients.iloc[:, place_of[id(echoed)]].copy()
    # A copy joins the columns into blocks. That is slow, but pandas warns of a frame of over 100.
    return pd.DataFrame(columns, index=index, copy=len(columns) > _MOST_LOOSE_COLUMNS)


@naming_keywords
def reading(tool: str, patients: Patients, model: ModelChoice = None, **keywords: Any) -> Reading:
    """Say how `predict` reads these patients. Print the answer, or use its `as_dict()`.

    It names the column that feeds each input, with its unit and codes, how many rows make how
    many patients, and the columns that are not read.
    """
    card = chosen_model(tool, model).card
    table, _ = _table_to_score(card, _as_frame_if_columns(patients), keywords)
    return reading_of(card, settle(card, table, merge=False))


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
    card: Card, patients: Patients, keywords: Mapping[str, Any], to_train: bool = False
) -> "tuple[Dataset, pd.Index | None]":
    """The patients, read as a file is, and their index if they came in a DataFrame."""
    mapping, settings = mapping_from_options(card.tool, keywords), keywords.get("set", ())
    if isinstance(patients, str | os.PathLike):
        sheet = keywords.get("sheet")
        return load_dataset(card, Path(patients), sheet, mapping, settings, to_train), None
    _refuse_sheet(keywords)
    patients = _as_frame_if_columns(patients)
    index = patients.index if isinstance(patients, pd.DataFrame) else None
    # Patients are often indexed by their ID, which says who is repeated and who is simulated.
    if index is not None and any(index.names):
        patients = _with_index(patients)
    if not len(table := _table(card, patients)):
        raise InputError("patients: none were given.")
    opened = open_table(card, "a table from Python", table, _checksum(table))
    return prepare(card, opened, mapping, settings, to_train), index


def _checksum(table: Table) -> str:
    """Takes the place of a file's, so that a model knows the patients that it was fitted to."""
    digest = hashlib.sha256()
    for name, column in zip(table.names, table.columns, strict=True):
        cells = pd.Series(column).astype(str).to_numpy() if column.dtype == object else column
        digest.update(name.encode() + pd.util.hash_array(cells).tobytes())
    return digest.hexdigest()


def _table_to_score(
    card: Card, patients: Any, keywords: Mapping[str, Any]
) -> tuple[Table, DateOrder | None]:
    """With the order of day and month, if a saved mapping has it."""
    given = checked_keywords(keywords, FILE_KEYWORDS)
    if isinstance(patients, str | os.PathLike):
        dataset, _ = dataset_of(card, patients, given)
        return dataset.table, dataset.coding.date_order
    table = _table(card, patients)
    if not given:
        return table, None
    _refuse_sheet(given)
    mapping = mapping_from_options(card.tool, given)
    changed = scoring.with_settings(card, renamed(card, table, mapping), given.get("set", ()))
    return replace(changed, as_given=table), mapping.follow_up.date_order


def _refuse_sheet(keywords: Mapping[str, Any]) -> None:
    if "sheet" in keywords:
        raise InputError("sheet: this applies only if `patients` is the path of a workbook.")


def _as_frame_if_columns(patients: Patients) -> Any:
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


def _table(card: Card, patients: Any) -> Table:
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


def _months(at: Any) -> list[float] | None:
    if at is None:
        return None
    months = list(at) if pd.api.types.is_list_like(at) else [at]
    if not all(isinstance(month, Real) for month in months):
        raise InputError("at: give a number of months, or a list of them.")
    return [float(month) for month in months]
