"""One man's history as text: typed, pasted or uploaded, and written back as a plain table."""

import csv
import hashlib
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ....errors import InputError
from ....patients.inputs import Input
from ....patients.spelling import key
from ....patients.table import Table
from .history import DATE, TREATMENT
from .inputs import PSA
from .pasted import SEVERAL_MEN, UNCLEAR, PastedRow, Side, headings_in, read_pasted
from .pasted_table import Header
from .report_line import read_line

# The names under which a form keeps the text, where its dates stand, and whether a row counts.
HISTORY, SIDE, USED = "history", "history side", "used"
MOST_CHARACTERS, MOST_IN_A_LINE, MOST_ROWS = 100_000, 2_000, 300
_CELL_QUESTIONS = {
    PSA.name: "may hold a PSA that could not be read",
    TREATMENT: "does not make clear which treatment he was on",
}


@dataclass(frozen=True)
class History:
    """Only dates, results and a model's inputs: whatever names the man stays in the text."""

    # By a name made from the line itself, so that a correction outlasts changes to other lines.
    rows: dict[str, PastedRow]
    asks_side: bool = False
    # A pasted table's headers that are none of those.
    unread_columns: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        named = (name for row in self.rows.values() for name in row.cells)
        return list(dict.fromkeys([DATE, PSA.name, *named]))

    def corrected(self, form: Mapping[str, Any]) -> "History":
        """With the cells that the user has retyped, and without the rows that are unticked."""

        def cell(name: str, row: PastedRow, column: str) -> str:
            read = row.cells.get(column, "")
            typed = str(form.get(cell_name(name, column), read)).strip()
            return UNCLEAR if read == UNCLEAR and not typed else typed

        columns = self.columns
        rows = {
            name: PastedRow(row.line, {column: cell(name, row, column) for column in columns})
            for name, row in self.rows.items()
            if form.get(cell_name(name, USED), True)
        }
        return replace(self, rows=rows)

    @property
    def table(self) -> Table:
        """Rows are numbered by their line. Raises `InputError` while one is unaccounted for."""
        rows = [row for row in self.rows.values() if any(row.cells.values())]
        if asked := next(filter(None, map(question_on, rows)), None):
            raise InputError(f"PSA history: {asked} Complete its row in the table, or untick it.")
        _refuse_two_for_one_day(rows)
        if not any(row.cells.get(PSA.name) for row in rows):
            raise InputError('PSA history: no line has a date and a PSA, as in "5 Mar 2026  4.2".')
        cells = [[row.cells.get(name, "") for row in rows] for name in self.columns]
        lines = np.array([row.line for row in rows])
        return Table(self.columns, list(np.array(cells, dtype=object)), lines)


def _refuse_two_for_one_day(rows: list[PastedRow]) -> None:
    """Results so far apart are not one test repeated: one may be free PSA, or misdated."""
    first: dict[str, tuple[int, float]] = {}
    for row in rows:
        try:
            psa = PSA.read(row.cells.get(PSA.name, ""))
        except ValueError:
            continue
        line, other = first.setdefault(row.cells[DATE], (row.line, psa))
        if max(psa, other) > 2 * min(psa, other):
            raise InputError(
                f"PSA history: lines {line} and {row.line} give very different results for one "
                "day. Correct or untick one of them."
            )


def cell_name(row: str, column: str) -> str:
    """Where a form keeps the correction of one cell."""
    return f"{HISTORY} {row} {column}"


def question_on(row: PastedRow) -> str | None:
    unclear = (name for name, cell in row.cells.items() if cell == UNCLEAR)
    causes = [_CELL_QUESTIONS.get(name, f"has no clear {name}") for name in unclear]
    return f"Line {row.line} {' and '.join(causes)}." if causes else None


def without_pasted_text(form: Mapping[str, Any], inputs: Sequence[Input]) -> dict[str, Any]:
    """A form's values with the corrected table in place of the text, which may name the man."""
    kept = {name: value for name, value in form.items() if not name.startswith(HISTORY)}
    history = read_history(str(form.get(HISTORY, "")), inputs, form.get(SIDE)).corrected(form)
    text = io.StringIO()
    writer = csv.DictWriter(text, history.columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(row.cells for row in history.rows.values())
    return kept | {HISTORY: text.getvalue()} if history.rows else kept


def read_history(text: str, inputs: Sequence[Input], side: Side | None = None) -> History:
    """The rows below a table's header are read by column, and all other lines as a report."""
    lines = text.splitlines()
    if len(text) > MOST_CHARACTERS or any(len(line) > MOST_IN_A_LINE for line in lines):
        raise InputError(
            f"PSA history: it may have {MOST_CHARACTERS:,} characters at most, and "
            f"{MOST_IN_A_LINE:,} in one line."
        )
    header, men = None, set()
    rows: list[PastedRow] = []
    loose: list[tuple[int, str]] = []
    unread: list[str] = []
    for number, line in enumerate(lines, 1):
        if found := Header.of(line, inputs):
            header = found
            unread += header.unread
            loose += [] if header.has_results else [(number, line)]
        elif header and (cells := header.cells_of(line)):
            men |= {key(cells[place]) for place in header.identifiers[:1]} - {""}
            if header.has_results:
                rows += [PastedRow(number, each) for each in header.read(cells)]
            else:
                kept = (cell for place, cell in enumerate(cells) if place not in header.identifiers)
                loose.append((number, "  ".join(kept)))
        else:
            loose.append((number, line))
            # A heading for another test ends the table.
            header = None if headings_in(read_line(line)) else header
    if len(men) > 1:
        raise InputError(SEVERAL_MEN)
    pasted = read_pasted(loose, side)
    if len(rows := sorted([*rows, *pasted.rows], key=lambda row: row.line)) > MOST_ROWS:
        raise InputError(f"PSA history: it has {len(rows):,} results; the limit is {MOST_ROWS}.")
    return History(_named(rows, lines), pasted.asks_side, unread)


def _named(rows: list[PastedRow], lines: list[str]) -> dict[str, PastedRow]:
    named, seen = {}, Counter[str]()
    for row in rows:
        content = ascii([lines[row.line - 1].strip(), row.cells])
        seen[content] += 1
        named[hashlib.sha256(f"{seen[content]}{content}".encode()).hexdigest()[:16]] = row
    return named
