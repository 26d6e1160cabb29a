"""PSA results out of text that was copied from a laboratory report."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...errors import InputError
from ...patients.dates import find_dates
from ...patients.spelling import quoted
from ...patients.table import Table
from .history import DATE
from .inputs import PSA

_RESULT = re.compile(r"(?<![\w.])(?:[<>≤≥]=? *)?[-−]?(?:\d+(?:[.,]\d+)*|\.\d+)(?![\d:])")
_PSA = re.compile(r"\bt?psa\b|prostat\w*[- ]spe[cz]", re.IGNORECASE)
_OTHER_TEST = re.compile(
    r"\bfree\b|\bf-?psa\b|%|ratio\b|density|velocity|doubling|testosterone|\bdob\b|birth|\bborn\b",
    re.IGNORECASE,
)
_HEADING = re.compile(r"collect|drawn|taken|sampled", re.IGNORECASE)
# What may follow a result: "(0-4)", "ref <4.0", "0.0 - 4.0".
_REFERENCE = re.compile(
    r"\(.*?\)|\[.*?\]|\b(?:ref|normal range|range).*|\d[\d.,]* *(?:-|–|to) *\d[\d.,]*",
    re.IGNORECASE,
)
# Words that can stand beside a PSA result without naming another test.
_FILLER = re.compile(
    r"\b(?:collected|collection|date|drawn|taken|on|was|result|value|total|serum|final|high|low"
    r"|normal|h|l|mon|tue|wed|thu|fri|sat|sun)\b|(?:ng|[uµμ]g|mcg) */ *m?l\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pasted:
    """`table` has `date` and `psa`, numbered by line. Show both parts to whoever pasted them."""

    table: Table
    # Lines that hold a figure but gave no result, by number.
    skipped: dict[int, str]


@dataclass(frozen=True)
class _Line:
    dates: list[str]
    results: list[str]
    # What is left without the dates, units, reference range and filler.
    rest: str
    names_psa: bool
    # It names another test, or has words that might.
    is_other: bool

    @classmethod
    def of(cls, text: str) -> Self:
        dates, rest = find_dates(text), text
        for match in reversed(dates):
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
        rest = _FILLER.sub(" ", _REFERENCE.sub(" ", rest))
        names_psa, has_words = bool(_PSA.search(text)), bool(re.search(r"[^\W\d_]", rest))
        is_other = bool(_OTHER_TEST.search(text)) or (has_words and not names_psa)
        return cls([match[0] for match in dates], _RESULT.findall(rest), rest, names_psa, is_other)

    def result(self, number: int) -> str:
        """Empty if there is none. A word such as "pending" is kept, for the check to name."""
        if self.is_other:
            return ""
        if len(self.results) > 1 and len(self.dates) > 1:
            raise InputError(
                f"history: line {number} has several dates and results. Put each on its own line."
            )
        # A second figure such as "<4.0" is the reference range.
        if len(self.results) > 1 and not self.results[1].startswith(("<", "≤")):
            listed = " and ".join(map(quoted, self.results[:2]))
            raise InputError(f"history: line {number} has both {listed}. Keep the PSA only.")
        if self.results:
            return self.results[0]
        return _PSA.sub("", self.rest).strip(" \t:;,|-") if self.dates and self.names_psa else ""


def read_pasted(text: str) -> Pasted:
    """Take a date and a result from each line, and skip the lines of other tests.

    A line that names PSA may take its date from a heading, such as "Collected 5 Mar 2023". Each
    heading dates one result, so that a date that is not understood cannot misplace the next.
    """
    found: list[tuple[int, str, str]] = []
    skipped, heading = {}, ""
    for number, written in enumerate(text.splitlines(), 1):
        line = _Line.of(written)
        date = line.dates[0] if line.dates else heading if line.names_psa else ""
        if date and (result := line.result(number)):
            found.append((number, date, result))
            heading = ""
        elif line.dates and (_HEADING.search(written) or not (line.is_other or line.results)):
            heading = date
        elif line.dates or line.results:
            skipped[number] = written.strip()
    if not found:
        raise InputError('history: no line has a date and a PSA, as in "5 Mar 2023  4.2".')
    numbers, *columns = zip(*found, strict=True)
    cells = [np.array(column, dtype=object) for column in columns]
    return Pasted(Table([DATE, PSA.name], cells, np.array(numbers)), skipped)
