"""Read the sheet of patients in an Excel or OpenDocument workbook."""

import fnmatch
import io
import re
import zipfile
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from ..errors import InputError
from .dates import marked_if_half_converted
from .excel_cells import ExcelParts, column_number
from .grid import HEADER_WITHIN, MAX_CELLS, header_of, refuse_if_beyond, refuse_if_large, table_of
from .spelling import quoted
from .table import Column, Table

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


class SeveralSheetsError(InputError):
    """Ask the user which of `sheets` to read."""

    def __init__(self, sheets: list[str]) -> None:
        listed = ", ".join(map(quoted, sheets))
        super().__init__(f"several sheets hold patients ({listed}). Choose one (--sheet).")
        self.sheets = sheets


def read_workbook(data: bytes, wanted: set[str], sheet: str | None) -> Table:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive:
        _refuse_large_workbook(archive)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if sheet is not None and sheet not in names:
            listed = ", ".join(map(quoted, names))
            raise InputError(f"there is no sheet {quoted(sheet)}. Its sheets are {listed}.")
        sheets = {name: book.get_sheet_by_name(name) for name in ([sheet] if sheet else names)}
    name = _sheet_of_patients(sheets, wanted)
    chosen = sheets[name]
    refuse_if_beyond(chosen.height - HEADER_WITHIN, chosen.width)
    grid = np.array(chosen.to_python(skip_empty_area=False), dtype=object)
    parts = ExcelParts(archive) if archive else None
    for row, column, text in parts.shown_otherwise(name) if parts else ():
        grid[row : row + 1, column : column + 1] = text
    header_row = header_of(grid[:HEADER_WITHIN].tolist(), wanted)[1]
    # A merged cell holds for all its rows.
    for (top, left), (bottom, _) in chosen.merged_cell_ranges or ():
        grid[top : bottom + 1, left : left + 1] = grid[top : top + 1, left : left + 1]
    table = table_of(list(map(_plain, grid.T)), header_row, point_is_decimal=True)
    columns = table.columns
    if parts and parts.counts_from_1904:
        columns = list(map(_dated_from_1904, table.keys, columns))
    return replace(table, columns=list(map(marked_if_half_converted, columns)))


def _sheet_of_patients(sheets: dict[str, CalamineSheet], wanted: set[str]) -> str:
    scores = {
        name: header_of(sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN), wanted)[0]
        for name, sheet in sheets.items()
    }
    recognised, named = max(scores.values(), default=(0, 0))
    if not named:
        raise InputError("the file is empty.")
    # Half is enough: a second sheet of patients must not be skipped for lacking a column.
    rivals = [name for name in scores if scores[name][0] > max(1, recognised / 2)]
    if len(rivals) > 1:
        raise SeveralSheetsError(rivals)
    return max(scores, key=scores.__getitem__)


def _plain(column: Column) -> Column:
    """A whole number is shown without its point."""
    cells = (int(c) if type(c) is float and c.is_integer() else c for c in column.tolist())
    return np.fromiter(cells, object, len(column))


def _dated_from_1904(name: str, column: Column) -> Column:
    """A date that has lost its format is a count of days, which elsewhere is taken from 1900."""
    if "date" not in name and not any(isinstance(cell, date) for cell in column):
        return column
    cells = (
        date(1904, 1, 1) + timedelta(days=cell)
        if type(cell) in (int, float) and 20_000 < cell < 70_000
        else cell
        for cell in column
    )
    return np.fromiter(cells, object, len(column))


def _refuse_large_workbook(book: zipfile.ZipFile) -> None:
    # A workbook's XML is several times the size of the same table as text.
    refuse_if_large(sum(part.file_size for part in book.infolist()) // 4)
    # One stray cell in a far corner would have the whole sheet laid out in memory.
    for name in fnmatch.filter(book.namelist(), "xl/worksheets/*.xml"):
        with book.open(name) as sheet:
            corner = _LAST_CELL.search(sheet.read(4096))
        if corner and int(corner[2]) * column_number(corner[1]) > MAX_CELLS:
            raise InputError(
                f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, which makes "
                f"more than {MAX_CELLS:,} cells. Copy the patients into a new workbook."
            )
