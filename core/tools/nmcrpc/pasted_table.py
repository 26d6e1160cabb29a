"""Results pasted from a spreadsheet: a header row, and then a row for each visit."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...patients.checking import column_names
from ...patients.identity import ID_HEADER
from ...patients.inputs import Input
from ...patients.spelling import key
from .history import DATE, ONSET, TREATMENT
from .inputs import PSA, PSADT, TESTOSTERONE
from .pasted import UNCLEAR
from .report_line import read_line
from .treatments import treatment_named

_TEST_DATE = re.compile(r"(?!.*(?:birth|nmcrpc|diagnos)).*(?:(?:^|_)date(?:_|$)|collected)")


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    # Where each of Oncurve's columns is.
    places: dict[str, int]
    testosterone_unit: str

    @classmethod
    def of(cls, line: str, inputs: Sequence[Input]) -> "Header | None":
        separator = max("\t;|,", key=lambda mark: (mark == "\t" and mark in line, line.count(mark)))
        names = _split(line, separator)
        keys = list(map(key, names))
        dates = [place for place, name in enumerate(keys) if _TEST_DATE.match(name)]
        if len(names) < 2 or not dates or (whole := read_line(line)).dates or whole.has_figure:
            return None
        places = {DATE: next((place for place in dates if "collect" in keys[place]), dates[0])}
        known = {key(name) for each in inputs if each != PSADT for name in column_names(each)}
        unit = ""
        for place, name in enumerate(names):
            _, *tests = (read := read_line(name)).findings
            test = tests[0] if len(tests) == 1 and not read.words and place not in dates else None
            if test and test.test == PSA.name and (test.has_psa_unit or not test.unit):
                places.setdefault(PSA.name, place)
            elif test and test.test == TESTOSTERONE.name:
                places.setdefault(TESTOSTERONE.name, place)
                unit = unit or test.unit
            elif keys[place] in {*known, TREATMENT, ONSET}:
                places.setdefault(keys[place], place)
        return cls(names, separator, places, unit)

    @property
    def identifiers(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if ID_HEADER.fullmatch(key(name))]

    @property
    def unread(self) -> list[str]:
        read = {*self.places.values(), *self._unit_places()}
        others = [name for place, name in enumerate(self.names) if name and place not in read]
        return others if PSA.name in self.places else []

    def cells_of(self, line: str) -> list[str] | None:
        """A spreadsheet leaves out the empty cells at the end of a row."""
        cells, width = _split(line, self.separator), len(self.names)
        is_short = self.separator == "\t" and 1 < len(cells) < width
        return (
            cells + [""] * (width - len(cells))
            if line.strip() and (len(cells) == width or is_short)
            else None
        )

    def read(self, cells: list[str]) -> dict[str, str]:
        row = {name: cells[place] for name, place in self.places.items()}
        unit = next((cells[place] for place in self._unit_places()), self.testosterone_unit)
        if row.get(TESTOSTERONE.name, "")[-1:].isdigit():
            row[TESTOSTERONE.name] = f"{row[TESTOSTERONE.name]} {unit}".strip()
        others = (cell for place, cell in enumerate(cells) if place not in self.places.values())
        if not row.get(TREATMENT) and (named := treatment_named(" ".join(others))) != "":
            row[TREATMENT] = named or UNCLEAR
        return row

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
