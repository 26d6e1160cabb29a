"""Refuse a table in which several patients would pass for one."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import get_args

import numpy as np

from ..arrays import Floats, Integers
from ..errors import InputError
from .dates import DateOrder, read_dates
from .identity import PATIENT_ID, known_ids
from .repeats import first_rows
from .spelling import quoted
from .table import Column, Table, distinct_cells

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_CENTRE = re.compile(r"cent(re|er)|hospital|institution|(^|study_)site(_id)?$|access_group")


def refuse_rounded_ids(table: Table, name: str, first: Integers) -> None:
    """A spreadsheet saves every long number from 123456500000 to 123457499999 as 1.23457E+11."""
    column = table.columns[table.keys.index(name)]
    for cell in column[np.bincount(first, minlength=len(first)) > 1].tolist():
        if isinstance(cell, str) and "+" in cell and _ROUNDED.fullmatch(cell.strip()):
            raise InputError(
                f"{table.sources(name)[0]}: a spreadsheet rounded identifiers such as "
                f"{quoted(cell)}, so several patients may share one. Export that column as text."
            )


def refuse_pooled_visits(
    table: Table, name: str | None, dates: Column, unread: Collection[str]
) -> None:
    """Two patients' visits lie in two blocks of rows, though they alternate in time.

    `name` is the identifier's key. If there is one, only a centre can divide its rows further.
    """
    others = [key for key in unread if key != name and (not name or _CENTRE.search(key))]
    if not others:
        return
    ids = known_ids(table.columns[table.keys.index(name)]) if name else ["all"] * len(table)
    patient = first_rows(ids)
    for other in others:
        values = distinct_cells(table.columns[table.keys.index(other)])[1]
        blocks = _count_blocks(patient, values, np.arange(len(table)))
        is_divided = blocks > len(np.unique(patient))
        is_in_blocks = blocks == len(np.unique(patient * len(table) + values))
        if is_divided and is_in_blocks and _alternates(patient, values, dates, blocks):
            raise InputError(
                f"{PATIENT_ID}: the dates start again where {quoted(table.sources(other)[0])} "
                f"changes, so these may be different patients' visits. Give each patient a "
                f"{PATIENT_ID} that no other has or, if they are one patient's, sort them by date."
            )


def _alternates(patient: Integers, values: Integers, dates: Column, blocks: int) -> bool:
    """Whichever of day and month comes first, which may not be known yet."""
    counts = []
    for order in get_args(DateOrder):
        # Dates that fit neither order are refused when the visits are read.
        with suppress(InputError):
            counts.append(_count_blocks(patient, values, read_dates("date", dates, order)[0]))
    return min(counts, default=0) > blocks


def _count_blocks(patient: Integers, values: Integers, order: Floats | Integers) -> int:
    """The runs of one value, when each patient's rows are put in this order."""
    rows = np.lexsort((order, patient))
    rows = rows[~np.isnan(order[rows])]
    return 1 + int(np.count_nonzero(np.diff(patient[rows]) | np.diff(values[rows])))
