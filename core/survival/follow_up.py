"""Read follow-up and its outcome from a file, and never guess their coding."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..patients.checking import REQUIRED, Remark, column_mark, read_cells
from ..patients.numbers import read_number
from ..patients.spelling import Cell, key, means_unknown, quoted
from ..patients.table import Column, Table, distinct_cells
from .outcomes import Outcomes

MONTHS_IN = {"days": 1 / 30.4375, "weeks": 7 / 30.4375, "months": 1.0, "years": 12.0}
_TIME_STEMS = ("time", "survival", "survival_time", "follow_up", "followup", "os", "os_time")
TIME_NAMES = [
    *(f"{stem}_{unit}" for unit in ("months", "days", "weeks", "years") for stem in _TIME_STEMS),
    *("time", "survival_time", "follow_up", "followup", "os_time", "duration"),
]
EVENT_NAMES = ["event", "status", "vital_status", "os_status", "dead", "died", "death"]
_STATES = dict.fromkeys(("dead", "died", "deceased", "death", "event"), 1.0) | dict.fromkeys(
    ("alive", "living", "censored"), 0.0
)
_FLAGS = dict.fromkeys(("1", "yes", "y", "true"), 1.0) | dict.fromkeys(
    ("0", "no", "n", "false"), 0.0
)
_LONGEST_MONTHS = 1_200


@dataclass(frozen=True)
class Coding:
    """What the user has said about the outcome columns."""

    time_column: str | None = None
    time_unit: str | None = None
    event_column: str | None = None
    event_values: tuple[str, ...] = ()


@dataclass(frozen=True)
class FollowUp:
    """Rows named in `problems` hold no meaningful outcome."""

    outcomes: Outcomes
    problems: list[Remark]
    time_column: str
    event_column: str
    unit: str
    # The cells that count as the event.
    event_values: list[str]


def read_follow_up(table: Table, coding: Coding) -> FollowUp:
    time_name, times = _column(table, coding.time_column, TIME_NAMES, "follow-up", "--time")
    event_name, events = _column(table, coding.event_column, EVENT_NAMES, "outcome", "--outcome")
    unit = check_time_unit(time_name, coding.time_unit)
    cells, places = distinct_cells(times)
    mark = column_mark(cells, table)
    months, causes = read_cells(cells, places, lambda cell: check_follow_up(cell, mark, unit))
    causes[np.isnan(months) & (causes == "")] = REQUIRED
    bad = np.flatnonzero(causes != "")
    event = check_event_coding(event_name, events, table, coding.event_values)
    problems = [
        Remark(time_name, bad, causes[bad].tolist()),
        *Remark.on(event_name, np.isnan(event), REQUIRED),
    ]
    counted = sorted({quoted(cell) for cell in distinct_cells(events[event == 1])[0]})
    return FollowUp(Outcomes(months, event == 1), problems, time_name, event_name, unit, counted)


def _column(
    table: Table, chosen: str | None, usual: list[str], role: str, option: str
) -> tuple[str, Column]:
    for name in [chosen] if chosen else usual:
        if (column := table.find(name)) is not None:
            return key(name), column
    found = ", ".join(map(quoted, table.names[:30]))
    raise InputError(
        f"{chosen or usual[0]}: the {role} column is missing. Name it with {option}. "
        f"Found: {found}."
    )


def check_time_unit(name: str, given: str | None) -> str:
    """The unit comes from the column's name or from the user."""
    named = next((unit for unit in MONTHS_IN if re.search(rf"(^|_){unit}?(_|$)", name)), None)
    if given and named and given != named:
        raise InputError(f"{name}: the name says {named}, but --time-unit says {given}.")
    if unit := given or named:
        return unit
    raise InputError(
        f"{name}: the unit is not in the name. Say it with --time-unit days, months or years."
    )


def check_follow_up(cell: Cell, mark: str | None, unit: str) -> float:
    """In months. 0 is valid."""
    value = read_number(cell, mark)
    if value < 0:
        raise ValueError(f"{value:g} is negative")
    if not value * MONTHS_IN[unit] <= _LONGEST_MONTHS:
        raise ValueError(f"{value:g} {unit} is over 100 years; check the unit")
    return value * MONTHS_IN[unit]


def check_event_coding(name: str, column: Column, table: Table, events: tuple[str, ...]) -> Floats:
    """1, 0 or NaN for each row. Only 0/1 and plain words are read without being told."""
    cells, places = distinct_cells(column)
    known = {place: key(cell) for place, cell in enumerate(cells) if not means_unknown(cell)}
    counts = np.bincount(places)
    tally = ", ".join(f"{quoted(cells[at])} ({counts[at]:,} rows)" for at in list(known)[:8])
    # In a column called "alive" or "censored", 1 is probably not the event.
    meanings = _STATES if re.search("alive|censor|surviv", name) else _STATES | _FLAGS
    if events:
        if absent := [value for value in events if key(value) not in known.values()]:
            raise InputError(f"{name}: no row has the value {quoted(absent[0])}. It has {tally}.")
        for at, value in known.items():
            if _STATES.get(value) == 1 and value not in map(key, events):
                raise InputError(
                    f"{name}: {quoted(cells[at])} would count as censored. "
                    "Give --event-value for it too."
                )
        meanings = {value: float(value in map(key, events)) for value in known.values()}
    if strange := [at for at, value in known.items() if value not in meanings]:
        row = table.row_numbers[np.argmax(places == strange[0])]
        raise InputError(
            f"{name}: it is unclear what {quoted(cells[strange[0]])} means, first in row {row}. "
            f"The column has {tally}. Say which value is the event with --event-value."
        )
    values: Floats = np.array([meanings.get(known.get(at, ""), np.nan) for at in range(len(cells))])
    return values[places]
