"""PSA results out of text that was copied from a laboratory report."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...errors import InputError
from ...patients.dates import find_dates
from ...patients.spelling import quoted
from ...patients.table import Table
from .history import DATE, TREATMENT
from .inputs import PSA
from .treatments import read_treatment

_RESULT = re.compile(r"(?<![\w.])(?:[<>≤≥]=? *)?[-−]?(?:\d+(?:[.,]\d+)*|\.\d+)(?![\d:])")
_PSA = re.compile(r"\bt?psa\b|prostat\w*[- ]spe[cz]", re.IGNORECASE)
_OTHER_TEST = re.compile(
    r"\bfree\b|\bf-?psa\b|%|ratio\b|density|velocity|doubling|testosterone|\bdob\b|birth|\bborn\b",
    re.IGNORECASE,
)
_NAME_OF_PSA = re.compile(
    r"\bt?psa\b|\bprostat\w*|\bspe[cz]\w*|\b(?:antigen|ag|level|screen\w*|(?:ultra)?-?sensitive)\b",
    re.IGNORECASE,
)
_BOUND = re.compile(r"\b(?:(less|lower)|more|greater|higher) than\b", re.IGNORECASE)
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
    """`table` has `date`, `psa` and `treatment`, numbered by line. Show the user both parts."""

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
    treatment: str
    # It names another test, or has words that might.
    is_other: bool

    @classmethod
    def of(cls, text: str) -> Self:
        text = _BOUND.sub(lambda words: "<" if words[1] else ">", text)
        dates, rest = find_dates(text), text
        for match in reversed(dates):
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
        # A date of birth may stand before "Collected".
        if heading := _HEADING.search(text):
            dates = [match for match in dates if match.start() > heading.start()] or dates
        rest = _FILLER.sub(" ", _REFERENCE.sub(" ", rest))
        treatment = _trailing_treatment(rest)
        rest = rest.rstrip().removesuffix(treatment)
        names_psa, results = bool(_PSA.search(text)), _RESULT.findall(rest)
        has_words = bool(re.search(r"[^\W\d_]", _NAME_OF_PSA.sub(" ", rest)))
        # In "repeat PSA in 3 months" the figure is no result.
        is_other = bool(_OTHER_TEST.search(text)) or (
            has_words and (bool(results) or not names_psa)
        )
        return cls([match[0] for match in dates], results, rest, names_psa, treatment, is_other)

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


def _trailing_treatment(text: str) -> str:
    """Only after the last figure: in "goserelin 10.8" the figure is a dose."""
    words = re.search(r"\d[\s,;|]+([^\W\d_]\D*)$", text.rstrip())
    try:
        return words[1] if words and "mg" not in words[1] and read_treatment(words[1]) else ""
    except ValueError:
        return ""


def read_pasted(text: str) -> Pasted:
    """Take a date and a result from each line, and skip the lines of other tests.

    A heading such as "Collected 5 Mar 2023" dates a bare figure just below it, or a later line that
    names PSA. It dates one result only, so that a date that is not understood misplaces nothing.
    Below a line that names another test, figures are that test's until PSA is named again.
    """
    found: list[tuple[int, str, str, str]] = []
    skipped, heading, heading_line, under_other_test = {}, "", 0, False
    for number, written in enumerate(text.splitlines(), 1):
        line = _Line.of(written)
        if line.names_psa and not line.is_other:
            under_other_test = False
        elif line.is_other and not (line.dates or line.results):
            # Above the first result, unknown words are taken for the report's title.
            under_other_test |= bool(found or _OTHER_TEST.search(written) or _PSA.search(text))
        under_heading = line.names_psa or number == heading_line + 1
        date = line.dates[0] if line.dates else heading if under_heading else ""
        if date and not under_other_test and (result := line.result(number)):
            found.append((number, date, result, line.treatment))
            heading = ""
        elif line.dates and (_HEADING.search(written) or not (line.is_other or line.results)):
            heading, heading_line = date, number
        elif line.dates or line.results:
            skipped[number] = written.strip()
    if not found:
        raise InputError('history: no line has a date and a PSA, as in "5 Mar 2023  4.2".')
    numbers, *columns = zip(*found, strict=True)
    cells = [np.array(column, dtype=object) for column in columns]
    return Pasted(Table([DATE, PSA.name, TREATMENT], cells, np.array(numbers)), skipped)
