"""Read the sheet of patients in an Excel or OpenDocument workbook."""

import io
import zipfile
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from ..errors import InputError
from .dates import marked_if_half_converted
from .excel_cells import ExcelParts, used_columns, used_rows
from .grid import HEADER_WITHIN, header_of, refuse_if_beyond, refuse_if_large, table_of
from .spelling import quoted
from .table import Column, Table

# Cells in rows or columns that are wholly empty.
_MOST_GAPS = 2_000_000
_MOST_LONG_TEXT = 100_000_000


class SeveralSheetsError(InputError):
    """Ask the user which of `sheets` to read."""

    def __init__(self, sheets: list[str]) -> None:
        listed = ", ".join(map(quoted, sheets))
        super().__init__(f"several sheets hold patients ({listed}). Choose one (--sheet).")
        self.sheets = sheets


def read_workbook(data: bytes, wanted: set[str], sheet: str | None) -> Table:
    parts, has_merges = None, True
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        # A workbook's XML is several times the size of the same table as text.
        refuse_if_large(sum(part.file_size for part in archive.infolist()) // 4)
        parts = ExcelParts(archive)
        # calamine cannot tell those of an OpenDocument sheet.
        has_merges = "content.xml" not in archive.namelist()
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if sheet is not None and sheet not in names:
            listed = ", ".join(map(quoted, names))
            raise InputError(f"there is no sheet {quoted(sheet)}. Its sheets are {listed}.")
        sheets = {}
        for name in [sheet] if sheet else names:
            if parts:
                _refuse_before_laying_out(parts, name)
            sheets[name] = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    name = _sheet_of_patients(sheets, wanted)
    chosen = sheets[name]
    refuse_if_beyond(chosen.height - HEADER_WITHIN, chosen.width)
    grid = np.array(chosen.to_python(skip_empty_area=False), dtype=object)
    for row, column, text in parts.shown_otherwise(name) if parts else ():
        grid[row : row + 1, column : column + 1] = text
    header_row = header_of(grid[:HEADER_WITHIN].tolist(), wanted)[1]
    # A merged cell holds for all its rows.
    for (top, left), (bottom, _) in chosen.merged_cell_ranges if has_merges else ():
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
    if float not in set(map(type, column)):
        return column.copy()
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


def _refuse_before_laying_out(parts: ExcelParts, sheet: str) -> None:
    """calamine would hold every empty cell, and a copy of a text for each cell that shares it."""
    xml = parts.sheet_xml(sheet)
    rows, columns = used_rows(xml), used_columns(xml)
    height, width = max(rows, default=0), max(columns, default=0)
    if height * width - len(rows) * len(columns) > _MOST_GAPS:
        is_below = height / len(rows) > width / len(columns)
        place = f"row {height:,}" if is_below else f"column {columns[width]}"
        raise InputError(
            f"sheet {quoted(sheet)} has a stray cell in {place}, far from the others. "
            "Delete it, or copy the patients into a new workbook."
        )
    if height * width > _MOST_GAPS:
        refuse_if_beyond(height - HEADER_WITHIN, width)
    if (size := parts.bytes_of_long_text(xml)) > _MOST_LONG_TEXT:
        raise InputError(
            f"sheet {quoted(sheet)} holds {size // 10**6:,} MB in cells of long text; the limit "
            f"is {_MOST_LONG_TEXT // 10**6} MB. Remove those columns."
        )
