"""PSA doubling time: ln 2 over the least-squares slope of ln(PSA) on months."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...arrays import Flags, Floats
from ...patients.dates import DAYS_IN_MONTH

Status = Literal["ok", "provisional", "not_rising", "insufficient", "invalid"]

RULE_MONTHS = 10
LOWEST_PSA = 0.2
WINDOW_DAYS = 365
SHORTEST_SPAN_DAYS = 56
_FLAT_SLOPE = 1e-9

NOT_RISING = "PSA is not rising"
TOO_FEW = f"a doubling time needs PSA of {LOWEST_PSA} or more on two dates or more"
FELL_FIRST = (
    "PSA fell by more than half before it rose. Give the results from the lowest point onward, or "
    "the rise is understated."
)
_FLAG_WORDS = {
    "low_values_dropped": f"Results up to the last one that was undetectable or below {LOWEST_PSA} "
    "are left out of the doubling time.",
    "same_day_merged": "Results from one day count as their geometric mean.",
    "window_extended": "The doubling time uses results that are more than a year apart.",
    "two_values": "The doubling time is provisional: it rests on two results, not three.",
    "short_span": "The doubling time is provisional: its results span less than eight weeks.",
}


@dataclass(frozen=True)
class DoublingTime:
    status: Status
    flags: tuple[str, ...] = ()
    # The values used, one for each date.
    days: Floats = field(default_factory=lambda: np.empty(0))
    psa: Floats = field(default_factory=lambda: np.empty(0))
    # The slope of ln(PSA), per month.
    growth: float = float("nan")

    @property
    def months(self) -> float | None:
        return float(np.log(2) / self.growth) if self.growth > _FLAT_SLOPE else None

    @property
    def meets_rule(self) -> bool | None:
        """Whether it is 10 months or less, before rounding. None if that cannot be told."""
        return None if np.isnan(self.growth) else bool(meets_rule(np.array(self.growth)))

    @property
    def warnings(self) -> list[str]:
        words = [_FLAG_WORDS[flag] for flag in self.flags]
        return [*words, FELL_FIRST] if self.fell_first else words

    @property
    def fell_first(self) -> bool:
        return bool(len(self.psa) and self.psa[0] > 2 * self.psa.min() < 2 * self.psa[-1])

    def fitted(self, days: Floats) -> Floats:
        """PSA along the fitted line."""
        months = (days - self.days.mean()) / DAYS_IN_MONTH
        line: Floats = np.exp(np.log(self.psa).mean() + self.growth * months)
        return line


def meets_rule(growth: Floats) -> Flags:
    """The 10-month rule, put as a rate of growth so that a falling PSA cannot pass it."""
    met: Flags = growth >= np.log(2) / RULE_MONTHS
    return met


def doubling_time(days: Floats, psa: Floats, undetectable: Flags) -> DoublingTime:
    """From one man's results, in any order.

    The series restarts after a low result. It takes the dates within a year of the latest, or the
    latest three if those are fewer.
    """
    flags = []
    if (low := undetectable | (psa < LOWEST_PSA)).any():
        flags.append("low_values_dropped")
        later = days > days[low].max()
        days, psa = days[later], psa[later]
    dates, place = np.unique(days, return_inverse=True)
    if len(dates) < len(days):
        flags.append("same_day_merged")
    # Roots, not logarithms, so that a lone 7.8 stays exactly on its side of a cut point.
    merged = np.ones(len(dates))
    np.multiply.at(merged, place, psa ** (1 / np.bincount(place)[place]))
    if len(dates) < 2:
        return DoublingTime("insufficient", tuple(flags), dates, merged)
    used = max(3, int((dates >= dates[-1] - WINDOW_DAYS).sum()))
    dates, merged = dates[-used:], merged[-used:]
    span = dates[-1] - dates[0]
    if span > WINDOW_DAYS:
        flags.append("window_extended")
    months = (dates - dates.mean()) / DAYS_IN_MONTH
    growth = float(months @ np.log(merged / merged[0]) / (months @ months))
    if growth <= _FLAT_SLOPE:
        return DoublingTime("not_rising", tuple(flags), dates, merged, growth)
    doubts = ["two_values"] * (len(dates) == 2) + ["short_span"] * int(span < SHORTEST_SPAN_DAYS)
    return DoublingTime("provisional" if doubts else "ok", (*flags, *doubts), dates, merged, growth)
