"""Read text with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import charset_normalizer
import numpy as np

from ..errors import InputError
from .grid import (
    HEADER_WITHIN,
    crowded,
    header_of,
    refuse_if_beyond,
    table_of,
)
from .table import Column, Table

_CELLS_AT_ONCE, _VARIED = 40_000, 400
# Follows the last line. No file holds it, so it ends a cell only if a quotation mark was left open.
_END = "\0"
_DECIMAL_COMMA = re.compile(r"-?\d+,(\d\d?|\d{4,})")


def as_text_of(data: bytes) -> str:
    # However odd its characters look, valid UTF-8 is UTF-8.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf
    )
    if not readings:
        raise InputError("the file is not text that can be read. Save it as CSV UTF-8 or .xlsx.")
    best = max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset)
    return str(best).replace("\0", "").lstrip("\ufeff")


def as_utf8(data: bytes) -> bytes:
    return as_text_of(data).encode()


def read_text(text: bytes, wanted: set[str]) -> Table:
    lines = list(islice(io.StringIO(text[:4_000_000].decode(errors="ignore"), None), 200))
    samples = {
        separator: list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 100))
        for separator in ",;\t|"
    }
    headers = {sep: header_of(rows[:HEADER_WITHIN], wanted) for sep, rows in samples.items()}
    separator = max(headers, key=lambda candidate: headers[candidate][0])
    (_, named), header_row = headers[separator]
    if not named:
        raise InputError("the file is empty.")
    width = max(map(len, samples[separator]))
    lone_returns = text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0
    most_rows = text.count(b"\n") + lone_returns + 1
    refuse_if_beyond(most_rows - header_row - 2, width)
    grid = _gather(_parts(text, separator, width), most_rows)
    has_commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in samples[separator] for cell in row)
    return table_of(grid, header_row, point_is_decimal=separator != ";" and not has_commas)


def _parts(text: bytes, separator: str, width: int) -> Iterator[list[list[str]]]:
    """Some rows at a time, by columns. Short rows are filled out."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
    end = [_END, _END]
    reader = csv.reader(
        chain(lines, [separator.join(end)]), delimiter=separator, skipinitialspace=True
    )
    cells: list[str] = []
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if len(row) != width or row[-1] == _END:
                if row == end:
                    yield [cells[place::width] for place in range(width)]
                    return
                if row and row[-1].endswith(_END):
                    break
                if len(row) > width:
                    raise InputError(crowded(number))
                row += [""] * (width - len(row))
            cells += row
            if len(cells) >= _CELLS_AT_ONCE and len(cells) > 2 * _VARIED * width:
                yield [cells[place::width] for place in range(width)]
                cells = []
    except csv.Error:
        raise InputError(
            f"row {number + 1} opens a quotation mark that is never closed, or has a cell of "
            f"over {csv.field_size_limit():,} characters."
        ) from None
    raise InputError(f"row {number} opens a quotation mark that is never closed.")


def _gather(parts: Iterator[list[list[str]]], most_rows: int) -> list[Column]:
    grid: list[Column] = []
    rows = 0
    for part in parts:
        grid = grid or [np.empty(most_rows, _storage(cells)) for cells in part]
        for whole, cells in zip(grid, part, strict=True):
            if whole.dtype.kind == "O":
                # So that a cell which recurs is held once.
                seen: dict[str, str] = {}
                cells = list(map(seen.setdefault, cells, cells))
            whole[rows : rows + len(cells)] = cells
        rows += len(part[0])
    return [column[:rows] for column in grid]


def _storage(cells: list[str]) -> np.dtype[Any]:
    """A Python string takes 60 bytes or more, so a long column of varied ones is packed."""
    return np.dtype("T" if len(set(cells)) > _VARIED else object)
