"""PSA results out of text that was copied from a laboratory report."""

import re
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...patients.dates import find_dates
from ...patients.spelling import quoted
from ...patients.table import Table
from .history import DATE
from .inputs import PSA

_RESULT = re.compile(r"(?<![\w.])(?:[<>≤≥]=? *)?[-−]?(?:\d+(?:[.,]\d+)*|[.,]\d+)(?![\d:])")
_PSA = re.compile(r"\bt?psa\b|prostat\w*[- ]spe[cz]", re.IGNORECASE)
_OTHER_TEST = re.compile(
    r"\bfree\b|\bf-?psa\b|%|ratio\b|density|velocity|doubling|testosterone|\bdob\b|birth|\bborn\b",
    re.IGNORECASE,
)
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


def read_pasted(text: str) -> Pasted:
    """Take a date and a result from each line. A line that names PSA may follow its date.

    Lines of other tests are skipped. A PSA line without a number, such as "pending", is kept as
    written, so that the history's check names it.
    """
    found: list[tuple[int, str, str]] = []
    skipped = {}
    heading = ""
    for number, line in enumerate(text.splitlines(), 1):
        dates = find_dates(line)
        rest = line
        for match in reversed(dates):
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
        rest = _FILLER.sub(" ", _REFERENCE.sub(" ", rest))
        results = _RESULT.findall(rest)
        names_psa = bool(_PSA.search(line))
        other_words = re.search(r"[^\W\d_]", rest)
        if _OTHER_TEST.search(line) or (other_words and not names_psa):
            if dates and results:
                # Another test's date must not pass to a later PSA line that has none.
                heading = ""
            if dates or results:
                skipped[number] = line.strip()
        elif len(dates) > 1 and len(results) > 1:
            raise InputError(
                f"history: line {number} has several dates and results. Put each on its own line."
            )
        elif results and (dates or (names_psa and heading)):
            if len(results) > 1 and not re.match("[<≤]", results[1]):
                listed = " and ".join(map(quoted, results[:2]))
                raise InputError(f"history: line {number} has both {listed}. Keep the PSA only.")
            found.append((number, dates[0][0] if dates else heading, results[0]))
        elif dates and names_psa and (word := _PSA.sub("", rest).strip(" \t:;,|-")):
            found.append((number, dates[0][0], word))
        elif dates:
            heading = dates[0][0]
        elif results:
            skipped[number] = line.strip()
    if not found:
        raise InputError('history: no line has a date and a PSA, as in "5 Mar 2023  4.2".')
    numbers, *columns = zip(*found, strict=True)
    cells = [np.array(column, dtype=object) for column in columns]
    return Pasted(Table([DATE, PSA.name], cells, np.array(numbers)), skipped)
