"""Results pasted from a spreadsheet: a header row, and then a row for each visit."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....patients.checking import column_names
from ....patients.identity import ID_HEADER
from ....patients.inputs import Input
from ....patients.spelling import key, means_unknown
from .history import DATE, ONSET, TREATMENT
from .inputs import PSA, PSADT, TESTOSTERONE
from .pasted import UNCLEAR
from .report_line import read_line
from .treatments import treatment_named

_DATE = re.compile(r"(?!.*(?:birth|nmcrpc|diagnos|start)).*(?:(?:^|_)dat(?:e|um)(?:_|$)|collected)")
# The first that a header has is the day of the blood test.
_DATE_PREFERENCE = ("collect|sample|specimen|drawn|taken", "psa|test", "^date$", "")
# With a test's name, these still make no column of its results.
_NOT_RESULTS = re.compile(r"previous|prior|last|baseline|nadir|change|unit|flag|range|ref|comment")
_SERIAL_DATE = re.compile(r"\d{5}")


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    # Where each of Oncurve's columns is.
    places: dict[str, int]
    # The places of the date and result of each further PSA column.
    more_psa: list[tuple[int, int]]

    @classmethod
    def of(cls, line: str, inputs: Sequence[Input]) -> "Header | None":
        separator = "\t" if "\t" in line else max(";|,", key=line.count)
        names = _split(line, separator)
        keys = list(map(key, names))
        dates = [place for place, name in enumerate(keys) if _DATE.match(name)]
        if len(names) < 2 or not dates or (whole := read_line(line)).dates or whole.has_figure:
            return None
        preferred = ([p for p in dates if re.search(form, keys[p])] for form in _DATE_PREFERENCE)
        surest = next(filter(None, preferred))
        known = {key(name) for each in inputs if each != PSADT for name in column_names(each)}
        places, more_psa = {DATE: surest[0]}, []
        for place, name in enumerate(keys):
            test = "" if place in dates or _NOT_RESULTS.search(name) else _test_in(names[place])
            if test == PSA.name and test in places:
                more_psa.append((max((p for p in surest if p < place), default=surest[0]), place))
            elif test or name in {*known, TREATMENT, ONSET}:
                places.setdefault(test or name, place)
        return cls(names, separator, places, more_psa)

    @property
    def has_results(self) -> bool:
        """Otherwise each row names its own test, as in a laboratory's listing."""
        return PSA.name in self.places or TESTOSTERONE.name in self.places

    @property
    def identifiers(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if ID_HEADER.fullmatch(key(name))]

    @property
    def unread(self) -> list[str]:
        read = {*self.places.values(), *self._unit_places(), *sum(self.more_psa, ())}
        others = [name for place, name in enumerate(self.names) if name and place not in read]
        return others if self.has_results else []

    def cells_of(self, line: str) -> list[str] | None:
        """None for a line that is no row of this table, such as a footer."""
        cells, width = _split(line, self.separator), len(self.names)
        # A spreadsheet leaves out the empty cells at the end of a row.
        if self.separator == "\t" and len(cells) > 1:
            cells += [""] * (width - len(cells))
        if len(cells) != width or not any(cells):
            return None
        date = cells[self.places[DATE]]
        return cells if date in ("", UNCLEAR) or _date_in(date) != UNCLEAR else None

    def read(self, cells: list[str]) -> Iterator[dict[str, str]]:
        """Only what is recognised is kept of a cell, since a comment may name the man."""
        row = {name: cells[place] for name, place in self.places.items()}
        row[DATE] = _date_in(row[DATE])
        if PSA.name in row:
            row[PSA.name] = _result_in(row[PSA.name])
        if TESTOSTERONE.name in row:
            beside = [cells[place] for place in self._unit_places()]
            texts = [row[TESTOSTERONE.name], *beside, self.names[self.places[TESTOSTERONE.name]]]
            units = (found.unit for text in texts for found in read_line(text).findings)
            result = _result_in(texts[0])
            unit = next(filter(None, units), TESTOSTERONE.unit)
            row[TESTOSTERONE.name] = result if result in ("", UNCLEAR) else f"{result} {unit}"
        if written := row.get(TREATMENT, ""):
            is_blank = means_unknown(written) and written != UNCLEAR
            row[TREATMENT] = "" if is_blank else treatment_named(written) or UNCLEAR
        others = (cell for place, cell in enumerate(cells) if place not in self.places.values())
        if not row.get(TREATMENT) and (named := treatment_named(f"other {' '.join(others)}")) != "":
            row[TREATMENT] = named or UNCLEAR
        yield row
        for date, psa in self.more_psa:
            if result := _result_in(cells[psa]):
                yield {DATE: _date_in(cells[date]), PSA.name: result}

    def _unit_places(self) -> list[int]:
        """Of testosterone: a column that says so, or one called unit that follows it."""
        after = self.places.get(TESTOSTERONE.name, -2) + 1
        return [
            place
            for place, name in enumerate(map(key, self.names))
            if "unit" in name and (place == after or name.startswith("testo"))
        ]


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _test_in(name: str) -> str:
    _, *tests = read_line(re.sub(r"^T\b(?! ?stage)", TESTOSTERONE.name, name)).findings
    if len(tests) != 1 or tests[0].test not in (PSA.name, TESTOSTERONE.name):
        return ""
    is_foreign = tests[0].test == PSA.name and tests[0].unit and not tests[0].has_psa_unit
    return "" if is_foreign else tests[0].test


def _date_in(cell: str) -> str:
    return cell if _SERIAL_DATE.fullmatch(cell) else "".join(read_line(cell).dates[:1]) or UNCLEAR


def _result_in(cell: str) -> str:
    if means_unknown(cell) and cell != UNCLEAR:
        return ""
    found = read_line(f"{PSA.name} {cell}").findings[1]
    return found.figures[0] if len(found.figures) == 1 and not found.words else UNCLEAR
