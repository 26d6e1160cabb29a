"""Write results as CSV in which users' text stays text."""

import csv
import re
from collections.abc import Mapping
from typing import TextIO

import numpy as np

from ..patients.table import Column

_RUNS_AS_FORMULA = re.compile(r"\s*(?![+-][\d.,]*(?:[eE][+-]?\d+)?\s*\Z)[=+\-@]")
_ROWS_AT_ONCE = 50_000


def write_csv(columns: Mapping[str, Column], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    for start in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
        cells = (_cells(column[start : start + _ROWS_AT_ONCE]) for column in columns.values())
        writer.writerows(zip(*cells, strict=True))


def _cells(column: Column) -> list[str]:
    """Each different value is formatted once."""
    if column.dtype.kind == "f":
        numbers, place = np.unique(column, return_inverse=True)
        texts = [f"{number:.10g}" if number == number else "" for number in numbers.tolist()]
        return list(map(texts.__getitem__, place.tolist()))
    cells = list(map(str, column.tolist()))
    return list(map({cell: _as_text(cell) for cell in set(cells)}.__getitem__, cells))


def _as_text(cell: str) -> str:
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return "'" + cell if _RUNS_AS_FORMULA.match(cell) else cell
