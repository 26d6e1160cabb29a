"""The public Python interface."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, get_args

import pandas as pd

from ..errors import InputError
from ..models.card import Card
from ..patients.dates import DateOrder
from ..patients.table import Table
from ..tools.layout import layout_of
from . import predict as scoring
from .catalogue import load_model
from .files.reading import Reading, reading_of
from .files.settle import settle

Patients: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]] | pd.DataFrame
_MOST_LOOSE_COLUMNS = 60


def predict(
    tool: str,
    patients: Patients,
    model: str | None = None,
    at: float | Iterable[float] | None = None,
    survived: float = 0,
    date_order: DateOrder | None = None,
) -> pd.DataFrame:
    """Predict for one patient (a dict), or several (a DataFrame or a list of dicts).

    `at` is in months, and defaults to the model's usual times. With `survived`, the results are
    for patients who have already lived that many months. `date_order` settles dates like 3/4/2020.

    Returns a row for each patient: the given columns, the results, `model`, `basis` and `note`.
    A rejected patient has empty results and the reason in `note`. Raises `InputError` if the
    call as a whole is unusable.
    """
    patients = _as_frame_if_columns(patients)
    if date_order not in (None, *get_args(DateOrder)):
        raise InputError("date_order: give day-first or month-first.")
    chosen = load_model(tool, model)
    table = _table(chosen.card, patients)
    prediction = scoring.predict(chosen, table, _months(at), survived, date_order)
    columns: dict[str, Any] = dict(prediction.columns)
    index = pd.RangeIndex(len(prediction.table))
    if isinstance(patients, pd.DataFrame) and prediction.table.row_numbers is table.row_numbers:
        index, place_of = patients.index, {id(given): at for at, given in enumerate(table.columns)}
        for name, echoed in prediction.columns.items():
            if id(echoed) in place_of:
                # With its own type, which NumPy may lack.
                columns[name] = patients.iloc[:, place_of[id(echoed)]].copy()
    # A copy joins the columns into blocks. That is slow, but pandas warns of a frame of over 100.
    return pd.DataFrame(columns, index=index, copy=len(columns) > _MOST_LOOSE_COLUMNS)


def reading(tool: str, patients: Patients, model: str | None = None) -> Reading:
    """Say how `predict` reads these patients. Print the answer, or use its `as_dict()`.

    It names the column that feeds each input, with its unit and codes, how many rows make how
    many patients, and the columns that are not read.
    """
    card = load_model(tool, model).card
    return reading_of(card, settle(card, _table(card, _as_frame_if_columns(patients)), merge=False))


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
        raise InputError("patients: give a dict, a list of dicts or a DataFrame.")
    return Table.of_records(records)


def _months(at: Any) -> list[float] | None:
    if at is None:
        return None
    months = list(at) if pd.api.types.is_list_like(at) else [at]
    if not all(isinstance(month, Real) for month in months):
        raise InputError("at: give a number of months, or a list of them.")
    return [float(month) for month in months]
