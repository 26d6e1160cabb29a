"""Each row's state at the end of follow-up."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Integers
from ..errors import InputError
from ..patients.checking import REQUIRED
from ..patients.spelling import Cell, key, means_unknown, quoted
from ..patients.table import Column, Table, as_text, count_cells, distinct_cells
from .coding import Coding
from .durations import Times
from .event_coding import Meaning, speaks_of_death, tally, told_meanings


@dataclass(frozen=True)
class Status:
    name: str
    # The column's different values, what each means, and each row's place among them.
    values: list[str]
    meanings: list[Meaning]
    places: Integers

    def means(self, meaning: Meaning) -> Flags:
        return np.array([each == meaning for each in self.meanings], dtype=bool)[self.places]

    def counted_as(self, meaning: Meaning, rows: Flags | None = None) -> dict[str, int]:
        """Each value with this meaning, and how many of the rows have it."""
        places = self.places if rows is None else self.places[rows]
        counts = np.bincount(places, minlength=len(self.values)).tolist()
        listed = sorted(zip(self.values, self.meanings, counts, strict=True))
        return {value: count for value, own, count in listed if own == meaning and count}

    @property
    def event_is_death(self) -> bool:
        """As far as the file says."""
        return "vital" in self.name or any(
            map(speaks_of_death, [self.name, *self.counted_as("event")])
        )

    @property
    def causes(self) -> Column:
        texts = [
            f"{quoted(value)} means that the outcome is not known" if value else REQUIRED
            for value in self.values
        ]
        return np.where(self.means("unknown"), np.array(texts, dtype=object)[self.places], "")


def read_status(name: str, column: Column, table: Table, coding: Coding) -> Status:
    """The column is judged as a whole: one value that is unclear stops it from being read."""
    (cells, places), counts = distinct_cells(column), count_cells(column)
    is_whole = coding.censored_values is not None
    known = told_meanings(name, counts, coding.told, is_whole, coding.others_censored)
    for place, cell in enumerate(cells):
        if not means_unknown(cell) and key(cell) not in known:
            raise InputError(
                f"{name}: it is unclear what {quoted(cell)} means, first in row "
                f"{table.row_numbers[np.argmax(places == place)]}. The column has {tally(counts)}. "
                f"{_question(coding)}"
            )
    # Spellings of one value count as one.
    spelt: dict[str, Cell] = {}
    values = [as_text(spelt.setdefault(key(cell), cell)) for cell in cells]
    distinct, merged = np.unique(np.array(values, dtype=object), return_inverse=True)
    meanings: list[Meaning] = ["unknown" if means_unknown(v) else known[key(v)] for v in distinct]
    return Status(name, distinct.tolist(), meanings, merged[places])


def _question(coding: Coding) -> str:
    if not coding.event_values:
        return "Say which value is the event (--event-value)."
    return (
        "Say of each value whether it is the event (--event-value), censored (--censored-value) "
        "or not known (--unknown-value)."
    )


def implied_status(own: Times) -> Status:
    """Without a status, whoever has a time of the event had it."""
    return Status(
        own.name, ["empty", "filled in"], ["censored", "event"], own.is_filled.astype(int)
    )
