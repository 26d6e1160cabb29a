"""The length of follow-up in months, from a column of durations or of dates."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..patients.checking import REQUIRED, column_mark, read_cells
from ..patients.dates import DAYS_IN_MONTH, DateOrder, read_date_columns, today
from ..patients.numbers import read_number
from ..patients.spelling import Cell, key, quoted
from ..patients.table import Column, Table, distinct_cells

MONTHS_IN = {"days": 1 / DAYS_IN_MONTH, "weeks": 7 / DAYS_IN_MONTH, "months": 1.0, "years": 12.0}
_LONG_MONTHS, _LONGEST_MONTHS = 240, 1_200
# Impossible times in this share of the rows are no slips, and put the unit in doubt.
_MANY = 0.01


@dataclass(frozen=True)
class Times:
    """One column's months since follow-up started, and the causes of its rows' rejection."""

    name: str
    months: Floats
    causes: Column
    # Whether the cell could be read, even if the start could not.
    is_read: Flags

    @property
    def is_filled(self) -> Flags:
        filled: Flags = self.is_read | (self.causes != REQUIRED)
        return filled


def read_duration(name: str, column: Column, unit: str, table: Table, rounded_down: bool) -> Times:
    cells, places = distinct_cells(column)
    mark = _mark_of_whole_days(cells) if unit == "days" else None
    mark = mark or column_mark(cells, table)
    values, causes = read_cells(cells, np.arange(len(cells)), lambda cell: _length(cell, mark))
    # Rejecting only these rows would lose everyone who was followed for long.
    if unclear := next((cause for cause in causes if "could mean" in cause), None):
        raise InputError(f"{name}: {unclear}.")
    causes[np.isnan(values) & (causes == "")] = REQUIRED
    for place in np.flatnonzero(is_code := _codes_for_unknown(values, unit)):
        causes[place] = f"{values[place]:g} is far beyond the others, like a code for unknown"
    too_long = ~is_code & (values * MONTHS_IN[unit] > _LONGEST_MONTHS)
    if too_long.sum() > 1 and too_long[places].mean() >= _MANY:
        raise InputError(
            f"{name}: read in {unit}, {too_long[places].sum():,} rows have over 100 years, such as "
            f"{values[too_long][0]:g}. Check the unit, which may be wrong in its name."
        )
    for place in np.flatnonzero(too_long):
        causes[place] = f"{values[place]:g} {unit} is over 100 years; check the unit"
    values[causes != ""] = np.nan
    if rounded_down:
        values = _middles(name, values)
    months = values[places] * MONTHS_IN[unit]
    return Times(name, months, causes[places], ~np.isnan(months))


def _mark_of_whole_days(cells: list[Cell]) -> str | None:
    """Among whole numbers of days below a thousand, the mark in 1,092 or 1.092 is no decimal."""
    numbers = [cell.strip() for cell in cells if isinstance(cell, str) and re.search(r"\d", cell)]
    for thousands, decimal in (",.", ".,"):
        form = re.compile(rf"-?(\d{{1,3}}|[1-9]\d?[{thousands}]\d{{3}})")
        if all(map(form.fullmatch, numbers)) and any(map(str.isdigit, numbers)):
            return decimal
    return None


def _length(cell: Cell, mark: str | None) -> float:
    if (value := read_number(cell, mark)) < 0:
        raise ValueError(f"{value:g} is negative")
    return value


def _codes_for_unknown(values: Floats, unit: str) -> Flags:
    """Such as 999 months, where nobody else has half of that."""
    nines = np.isin(values, (99, 999, 9_999, 99_999))
    longest = np.nanmax(values[~nines], initial=_LONG_MONTHS / 2 / MONTHS_IN[unit])
    is_code: Flags = nines & (values > 2 * longest)
    return is_code


def _middles(name: str, values: Floats) -> Floats:
    """A time that is already the middle of its unit, as in a SEER listing, stays there."""
    if len(exact := values[values % 0.5 > 0]):
        raise InputError(f"{name}: it has {exact[0]:g}, so its times were not rounded down.")
    middles: Floats = np.floor(values) + 0.5
    return middles


def read_since(start: str, columns: dict[str, Column], order: DateOrder | None) -> dict[str, Times]:
    """Columns of dates, each as the time since the one called `start`."""
    days, causes = read_date_columns(columns, order)
    found = {}
    for name, own in days.items():
        cause = causes[name]
        cause[np.isnan(own) & (cause == "")] = REQUIRED
        cause[own < days[start]] = f"it is before {start}"
        cause[own > today() + 1] = "the date is in the future"
        months = np.where(cause == "", (own - days[start]) / DAYS_IN_MONTH, np.nan)
        # A date in the future stands for "not yet" in some systems.
        found[name] = Times(name, months, cause, own <= today() + 1)
    return found


def unit_in_name(name: str) -> str | None:
    """None if there are two, as in `months_to_5_years`."""
    named = [unit for unit in MONTHS_IN if re.search(rf"(^|_){unit}?(_|$)", key(name))]
    return named[0] if len(named) == 1 else None


def check_time_unit(name: str, given: str | None) -> str:
    """The unit comes from the column's name or from the user."""
    named = unit_in_name(name)
    if given and given not in MONTHS_IN:
        raise InputError(f"time_unit: {quoted(given)} is not one of {', '.join(MONTHS_IN)}.")
    if given and named and given != named:
        raise InputError(f"{name}: the name says {named}, but the unit given is {given}.")
    if unit := given or named:
        return unit
    raise InputError(
        f"{name}: the unit is not in the name. "
        "Say whether it is days, weeks, months or years (--time-unit)."
    )
