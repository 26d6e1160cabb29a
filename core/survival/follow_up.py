"""Read follow-up and its outcome from a file, and never guess their coding."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..patients.checking import Remark, read_cells, rows_without
from ..patients.dates import as_date, read_dates, today
from ..patients.spelling import Cell, key, quoted
from ..patients.table import Column, Table, distinct_cells
from . import two_times
from .coding import Coding
from .durations import (
    Times,
    check_time_unit,
    latest,
    read_duration,
    read_numbers,
    read_since,
    unit_in_name,
)
from .event_coding import FLAGS, Meaning, doubts
from .follow_up_columns import (
    COMPETING,
    END_NAMES,
    EVENT_NAMES,
    START_NAMES,
    TIME_NAMES,
    Columns,
    find_columns,
    first_named,
    is_last_contact,
    uses_dates,
)
from .outcomes import Outcomes
from .status import Status, implied_status, read_status

__all__ = [
    "COMPETING", "END_NAMES", "EVENT_NAMES", "START_NAMES", "TIME_NAMES",
    "Coding", "FollowUp", "first_named", "read_follow_up", "uses_dates",
]  # fmt: skip
_CLOSING = "the closing date"
_MEANINGS: dict[Meaning, str] = {
    "event": "the event",
    "competing": "competing",
    "censored": "censored",
}


@dataclass(frozen=True)
class FollowUp:
    """Rows named in `problems` hold no meaningful outcome."""

    outcomes: Outcomes
    problems: list[Remark]
    status: Status
    # Whose status is known, and not contradicted by their dates.
    has_status: Flags
    # These rows have no event in `outcomes`.
    competing: Flags
    # What each column that was read is for.
    roles: dict[str, str]
    # The column that ends follow-up for most.
    time_column: str
    # None for dates.
    unit: str | None
    # How the time was read, to complete "Follow-up is ...".
    reading: str
    # What may make the figures wrong.
    cautions: list[str]

    @property
    def event_column(self) -> str:
        return self.status.name

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.roles)

    def describe(self, rows: Flags) -> str:
        """How these rows were understood, for the user to check."""
        if not rows.any():
            return "No row has usable follow-up."
        codes = self._codes(["competing", "censored"], rows)
        return self.counts(rows) + (f" It counts {', and '.join(codes)}." if codes else "")

    def counts(self, rows: Flags) -> str:
        time, events = self.outcomes.time[rows], self.outcomes.event[rows].sum()
        if not len(time):
            return "No row has usable follow-up."
        values = self.status.counted_as("event", rows)
        coded = f" ({self.event_column} is {_either(values)})" if events else ""
        competing = self.competing[rows].sum()
        rivals = f" and {competing:,} with a competing event" if competing else ""
        return (
            f"{len(time):,} patients, {events:,} with the event{coded}{rivals}. Follow-up is "
            f"{self.reading}; its median is {np.median(time):.1f} months, and its longest "
            f"{time.max():.1f}."
        )

    def how(self, name: str) -> str:
        """A column's unit or codes, in words."""
        if self.roles[name] == "outcome":
            return "; ".join(self._codes(_MEANINGS))
        if self.roles[name] == "competing":
            return "0 or 1"
        return f"in {unit_in_name(name) or self.unit}" if self.unit else "dates"

    def _codes(self, meanings: Iterable[Meaning], rows: Flags | None = None) -> list[str]:
        counted = {_MEANINGS[each]: self.status.counted_as(each, rows) for each in meanings}
        return [f"{_either(values)} as {name}" for name, values in counted.items() if values]

    def summary(self) -> dict[str, Any]:
        """For `--json`. Each of the outcome's values has its number of rows."""
        meanings: list[Meaning] = [*_MEANINGS, "unknown"]
        return {
            "columns": self.roles,
            "unit": self.unit or "dates",
            "reading": self.reading,
            "values": {meaning: self.status.counted_as(meaning) for meaning in meanings},
        }


def _either(values: dict[str, int]) -> str:
    return " or ".join(map(quoted, list(values)[:8])) + (" or others" if len(values) > 8 else "")


def read_follow_up(table: Table, coding: Coding) -> FollowUp:
    columns = find_columns(table, coding)
    times, unit = _read_times(table, coding, columns)
    end, own = times[columns.end or _CLOSING], times.get(columns.own or columns.death or "")
    own = None if own is end else own
    if columns.status:
        status = read_status(columns.status, _cells(table, columns.status), table, coding)
    else:
        assert own is not None
        status = implied_status(own)
    cautions = doubts(status.name, status.counted_as("event"), status.counted_as("censored"))
    if own and columns.death and columns.status:
        own, found = _unnamed_death(status, end, own, coding, columns)
        cautions += found
    if own and status.disputed_event.any():
        # Alive at each visit, and then dead on a day that is given, is no disagreement.
        status = status.settled(status.disputed_event & own.is_read & ~(end.months > own.months))
    problems, at_own = (
        Remark.of_causes(status.name, status.causes),
        np.zeros(len(table), dtype=bool),
    )
    if own:
        joined = two_times.join(status, end, own)
        at_own, problems = joined.at_own, problems + joined.problems
        cautions += joined.cautions
    months = np.where(at_own, (own or end).months, end.months)
    has_status = rows_without(problems, len(table))
    problems = [*_time_problems(times, columns, end, own, at_own), *problems]
    event, competing = status.means("event"), status.means("competing")
    roles = _roles(columns, own, status)
    if status.name != COMPETING and (flags := table.find(COMPETING)) is not None:
        flagged, causes = read_cells(*distinct_cells(flags), _read_flag)
        problems += Remark.of_causes(COMPETING, causes)
        competing, roles = competing | ((flagged == 1) & ~event), roles | {COMPETING: "competing"}
    if coding.closing_date:
        in_time = ~(months > end.months)
        months, event, competing = (
            np.minimum(months, end.months),
            event & in_time,
            competing & in_time,
        )
    return FollowUp(
        Outcomes(months, event),
        problems,
        status,
        has_status,
        competing,
        roles,
        columns.end or (own or status).name,
        unit,
        _reading(columns, coding, own, unit),
        [*columns.cautions, *cautions, *_too_long(end.name, months, unit)],
    )


def _cells(table: Table, name: str) -> Column:
    column = table.find(name)
    assert column is not None
    return column


def _read_times(table: Table, coding: Coding, of: Columns) -> tuple[dict[str, Times], str | None]:
    """Each column of times, and the unit of a duration."""
    names = [name for name in dict.fromkeys([of.start, of.end, of.own or of.death]) if name]
    columns = {name: _cells(table, name) for name in names}
    if of.end in table.provenance.varying and is_last_contact(of.end):
        columns[of.end] = latest(
            columns[of.end],
            lambda cells: (
                read_dates(names[1], cells, coding.date_order)[0]
                if of.start
                else read_numbers(cells, table)
            ),
        )
    if of.start:
        if coding.closing_date:
            columns[_CLOSING] = np.full(len(table), _closing_date(coding), dtype=object)
        return read_since(of.start, columns, coding.date_order), None
    unit = check_time_unit(names[0], coding.time_unit)
    return {
        name: read_duration(
            name,
            column,
            unit_in_name(name) or check_time_unit(name, coding.time_unit),
            table,
            coding.rounded_down and (unit_in_name(name) or unit) == unit,
        )
        for name, column in columns.items()
    }, unit


def _closing_date(coding: Coding) -> str:
    said = coding.closing_date or ""
    (day,), (cause,) = read_dates("closing_date", np.array([said], dtype=object), coding.date_order)
    if not day <= today():
        raise InputError(f"closing_date: {cause or f'{quoted(said)} is not a date in the past'}.")
    return str(as_date(day))


def _unnamed_death(
    status: Status, end: Times, death: Times, coding: Coding, columns: Columns
) -> tuple[Times | None, list[str]]:
    """A time of death is read unasked only where the other time is plainly the last contact."""
    option = "--event-date" if columns.start else "--event-time"
    is_needed = (
        not coding.end_column if columns.start else two_times.ends_at_last_contact(end, death)
    )
    if not two_times.is_time_of_event(death, status):
        if is_needed:
            raise InputError(
                f"{death.name}: say whether this ends follow-up for patients with the event "
                f"({option} {death.name}), or {end.name} does for everyone ({option} {end.name})."
            )
        return None, []
    return (death, []) if is_needed else (None, two_times.passed_over(status, end, death, option))


def _time_problems(
    times: dict[str, Times], columns: Columns, end: Times, own: Times | None, at_own: Flags
) -> list[Remark]:
    """Only a cell that is used can reject its row."""
    used = [(times[columns.start], np.ones_like(at_own))] if columns.start else []
    used += [(end, ~at_own), *([(own, at_own)] if own else [])]
    return [
        problem
        for each, rows in used
        for problem in Remark.of_causes(each.name, np.where(rows, each.causes, ""))
    ]


def _roles(columns: Columns, own: Times | None, status: Status) -> dict[str, str]:
    roles = {columns.start: "start", columns.end: "end", status.name: "outcome"}
    roles |= {own.name: "time of the event"} if own else {}
    return {name: role for name, role in roles.items() if name}


def _reading(columns: Columns, coding: Coding, own: Times | None, unit: str | None) -> str:
    end = columns.end or coding.closing_date
    if columns.start:
        return f"from {columns.start} to {f'{own.name}, or else ' if own else ''}{end}"
    text = f"{end}, read in {unit}"
    if own:
        text = f"{own.name}, read in {unit_in_name(own.name) or unit}, or else {text}"
    return text + (" that were rounded down" if coding.rounded_down else "")


def _too_long(name: str, months: Floats, unit: str | None) -> list[str]:
    known = months[~np.isnan(months)]
    if unit and len(known) and (years := np.median(known) / 12) > 25:
        return [f"Check the unit of {name}: in {unit}, half are followed for {years:.0f} years."]
    return []


def _read_flag(cell: Cell) -> float:
    if key(cell) not in FLAGS:
        raise ValueError(f"{quoted(cell)} is not 0 or 1")
    return float(FLAGS[key(cell)] == "event")
