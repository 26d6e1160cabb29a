"""Results out of typed lines or a laboratory report. Whatever may be a PSA gets a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ....errors import InputError
from .evidence import CASTRATE_NG_DL
from .history import DATE, TREATMENT
from .inputs import PSA, TESTOSTERONE
from .report_line import OTHER_TEST, DateKind, Finding, ReportLine, read_line
from .treatments import ON_ADT_ALONE, read_treatment, treatment_named

Side = Literal["above", "below"]
# In a cell that the user has to fill in.
UNCLEAR = "?"
SEVERAL_MEN = "PSA history: it holds more than one patient. Give one man's results."
# With more unknown words than this, a line is a comment.
_MOST_WORDS = 5
_UNKNOWN_TEST = "unknown"


@dataclass(frozen=True)
class PastedRow:
    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Pasted:
    rows: list[PastedRow]
    # Whether the dates could stand above their results or below them.
    asks_side: bool = False


@dataclass
class _Entry:
    """A line with what it gave, until its results have their dates."""

    number: int
    line: ReportLine
    psa: list[str] = field(default_factory=list)
    testosterone: list[str] = field(default_factory=list)
    treatment: str = ""

    @property
    def is_comment(self) -> bool:
        """It may hold a PSA, but is too doubtful to take another line's date."""
        first, *named = self.line.findings
        if not (self.line.dates or named) and first.words and not first.has_psa_unit:
            return True
        has_other_tests = len(named) > 1 or first.figures
        return self.line.words > _MOST_WORDS and not (self.line.dates or has_other_tests)

    @property
    def lacks_date(self) -> bool:
        """Its PSA has no date on the line, or only the previous result beside it has one."""
        line = self.line
        has_previous = line.has_figure_before_date and len(self.psa) == len(line.dates) + 1
        return bool(self.psa) and not self.is_comment and (has_previous or not line.dates)

    @property
    def gives_date(self) -> bool:
        """Another test's line has a date of its own, unless that is the sample's."""
        line = self.line
        is_heading = line.date_kind == DateKind.COLLECTION or not line.has_figure
        return bool(line.dates) and is_heading and not self.psa


def read_pasted(lines: Iterable[tuple[int, str]], side: Side | None = None) -> Pasted:
    """`lines` are numbered. `side` says where dates stand, for a text that does not show it."""
    entries = list(_entries([(n, text, read_line(text)) for n, text in lines if text.strip()]))
    if len({birth.lower() for entry in entries for birth in entry.line.births}) > 1:
        raise InputError(SEVERAL_MEN)
    above, below = _nearest_dates(entries, "above"), _nearest_dates(entries, "below")
    undated = [e.number for e in entries if e.lacks_date]
    found = [[dates[number] for number in undated] for dates in (above, below)]
    fitting = [dates for dates in found if all(dates)] or [dates for dates in found if any(dates)]
    asks_side = len(fitting) == 2 and found[0] != found[1]
    if not asks_side:
        side = "below" if undated and fitting == found[1:] else "above"
    nearest = {"above": above, "below": below}.get(side or "", {})
    beside = _dates_of_neighbours(entries[::-1] if side == "below" else entries)
    rows = [
        row
        for entry in entries
        for row in _rows(entry, nearest.get(entry.number, []), beside[entry.number] if side else [])
    ]
    return Pasted(_merged(rows), asks_side)


def _entries(lines: Sequence[tuple[int, str, ReportLine]]) -> Iterator[_Entry]:
    """A heading says whose the bare figures below it are. At first they are PSA's."""
    section, is_awaited, is_under_way, is_list = [PSA.name], False, False, False
    has_psa_heading = any(headings_in(line) == [PSA.name] for _, _, line in lines)
    for number, text, line in lines:
        treatment = treatment_named(text)
        entry = _Entry(number, line, treatment=UNCLEAR if treatment is None else treatment)
        first, *named = line.findings
        if named:
            _take_named(entry, first, named)
        else:
            _take_unnamed(entry, first, section, is_awaited, is_list)
            if entry.psa and text.lower().split()[-1] == "none":
                entry.treatment = "none"
        if headings := headings_in(line):
            section, is_awaited = headings, PSA.name in headings
        elif entry.psa:
            section, is_awaited, is_under_way = section if not named else [PSA.name], False, True
        elif _may_name_a_test(text, entry) and not is_awaited and (is_under_way or has_psa_heading):
            section = [_UNKNOWN_TEST]
        # Whether results come with their own dates, and not in blocks of many tests.
        if entry.psa or line.date_kind == DateKind.COLLECTION:
            is_list = bool(entry.psa and line.dates)
        yield entry


def headings_in(line: ReportLine) -> list[str]:
    """The tests on a line that has their names and no result."""
    named = line.findings[1:]
    has_result = line.has_figure or any(each.is_unclear or each.has_period for each in named)
    return [] if has_result or line.words > _MOST_WORDS else [each.test for each in named]


def _may_name_a_test(text: str, entry: _Entry) -> bool:
    is_bare = not (entry.treatment or any(map(str.isdigit, text)) or ":" in text.rstrip(": "))
    return is_bare and 0 < entry.line.words <= _MOST_WORDS


def _take_named(entry: _Entry, first: Finding, named: list[Finding]) -> None:
    # As in "9.8 ng/mL PSA".
    if first.figures and not any(each.figures for each in named):
        named[0].figures, named[0].words = first.figures, first.words
        named[0].unit = named[0].unit or first.unit
    for found in named:
        if found.test == PSA.name:
            entry.psa += _psa_results(found, entry.line)
        elif found.test == TESTOSTERONE.name:
            entry.testosterone += _testosterone_results(found)
    if not entry.psa and any(found.may_hide_psa for found in named):
        entry.psa = [UNCLEAR]


def _testosterone_results(found: Finding) -> list[str]:
    """Without a unit, 11 is castrate in ng/dL and normal in nmol/L."""
    if found.unit:
        return [f"{figure} {found.unit}" for figure in found.figures]
    levels = [float(re.sub(r"\D", " ", figure).split()[0]) for figure in found.figures]
    is_clear = not found.words and all(level < 1 or level > CASTRATE_NG_DL for level in levels)
    return found.figures if is_clear else [UNCLEAR for _ in found.figures]


def _psa_results(found: Finding, line: ReportLine) -> list[str]:
    if not found.figures:
        return [UNCLEAR] if found.is_unclear else []
    if line.is_conditional or (not found.has_psa_unit and (found.words or found.unit)):
        return [UNCLEAR]
    is_limit = len(found.figures) == 2 and len(line.dates) != 2 and found.figures[1][0] == "<"
    return found.figures[:1] if is_limit and found.figures[0][0] != "<" else found.figures


def _take_unnamed(
    entry: _Entry, found: Finding, section: list[str], is_awaited: bool, is_list: bool
) -> None:
    line, figures = entry.line, found.figures
    if found.is_unclear and not found.words and section == [PSA.name]:
        entry.psa = [UNCLEAR] if line.dates or is_awaited else []
    if not figures or section == [OTHER_TEST]:
        return
    if section == [TESTOSTERONE.name] and not found.words:
        entry.testosterone = _testosterone_results(found)
    elif found.unit and not found.has_psa_unit and len(section) == 1:
        return
    elif found.words or section == [_UNKNOWN_TEST]:
        is_dated = bool(line.dates) and line.date_kind != DateKind.COLLECTION
        is_in_place = is_dated or is_list or (is_awaited and not figures[0].isdigit())
        entry.psa = [UNCLEAR] if found.has_psa_unit or not found.words or is_in_place else []
    elif len(section) == 1:
        entry.psa = _psa_results(found, line)
    elif len(section) != len(figures):
        entry.psa = [UNCLEAR] if PSA.name in section else []
    else:
        by_test = dict(zip(section, figures, strict=True))
        entry.psa = [by_test[PSA.name]] if PSA.name in by_test else []
        entry.testosterone = [by_test[TESTOSTERONE.name]] if TESTOSTERONE.name in by_test else []


def _nearest_dates(entries: list[_Entry], side: Side) -> dict[int, list[str]]:
    """For each line with a PSA, the dates on that side of it, short of the next PSA."""
    has_surer = any(e.line.date_kind > DateKind.CLERICAL for e in entries if e.gives_date)
    least = DateKind.UNLABELLED if has_surer else DateKind.CLERICAL
    nearest: dict[int, list[str]] = {}
    dates: list[str] = []
    surest = least
    for entry in entries if side == "above" else entries[::-1]:
        if entry.gives_date and entry.line.date_kind >= surest:
            dates, surest = entry.line.dates, entry.line.date_kind
        elif entry.psa and not entry.is_comment:
            nearest[entry.number], dates, surest = dates, [], least
    return nearest


def _dates_of_neighbours(entries: list[_Entry]) -> dict[int, list[str]]:
    """For each line, the last dates up to it. Several tests may share them."""
    beside: dict[int, list[str]] = {}
    dates: list[str] = []
    for entry in entries:
        if entry.line.dates and (entry.line.date_kind > DateKind.CLERICAL or not dates):
            dates = entry.line.dates
        beside[entry.number] = dates
    return beside


def _rows(entry: _Entry, nearest: list[str], beside: list[str]) -> Iterator[PastedRow]:
    own, treatment = entry.line.dates, entry.treatment
    for name, results, dates in (
        (PSA.name, entry.psa, nearest),
        (TESTOSTERONE.name, entry.testosterone, beside),
    ):
        if own and name == PSA.name and entry.lacks_date:
            dates = [*(dates[:1] or [""]), *own]
        elif own:
            dates = own[:1] if len(results) == 1 else own
        if len(results) == len(dates):
            pairs = list(zip(dates, results, strict=True))
        elif len(dates) == 1 and results:
            pairs = [(dates[0], UNCLEAR)]
        else:
            pairs = [("", result) for result in results]
        for date, result in pairs:
            yield PastedRow(entry.number, {DATE: date or UNCLEAR, name: result})
    dates = own or (nearest if entry.psa else [])
    # That he is on ADT says nothing new without a date.
    if treatment and (dates or treatment == UNCLEAR or read_treatment(treatment) != ON_ADT_ALONE):
        yield PastedRow(
            entry.number, {DATE: (dates[-1] if dates else "") or UNCLEAR, TREATMENT: treatment}
        )


def _merged(rows: list[PastedRow]) -> list[PastedRow]:
    """A day's PSA, testosterone and treatment share a row."""
    merged: list[PastedRow] = []
    by_date: dict[str, PastedRow] = {}
    for row in rows:
        date = row.cells[DATE]
        known = by_date.get(date)
        is_clear = UNCLEAR not in row.cells.values()
        if known and is_clear and known.cells.keys() & row.cells.keys() == {DATE}:
            known.cells.update(row.cells)
        else:
            merged.append(row)
            by_date[date] = row
    return merged
