"""Earlier visits as flat columns, so that a batch with histories is sliced like any other.

The latest visit's values are the inputs themselves. `psa@2` is PSA two visits before, and
`@2` is how many months before the latest that was (NaN if there was no such visit).
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ....arrays import Floats
from ....patients.batch import Patients, count
from ....patients.dates import DAYS_IN_MONTH
from .history import Histories

MOST_VISITS = 100
# The slope of ln(PSA) per month, which the doubling time comes from.
PSA_GROWTH = "@psa_growth"
_MONTHS = ""


def _column(name: str, back: int) -> str:
    return f"{name}@{back}"


def earlier_visits(histories: Histories, repeated: Mapping[str, Floats]) -> Patients:
    """One row for each man, from values by visit. A gap takes the last value before it."""
    visits, day = histories.visits, histories.day
    man, row = visits.of_row, np.arange(len(day))
    last = visits.last_row(np.ones(len(day), dtype=bool))[man]
    by_visit = {_MONTHS: (day[last] - day) / DAYS_IN_MONTH}
    by_visit |= {name: visits.carried_forward(values) for name, values in repeated.items()}
    back = last - row
    kept = back < MOST_VISITS
    columns = {PSA_GROWTH: np.array([each.growth for each in histories.doubling_times])}
    for name, values in by_visit.items():
        grid = np.full((back[kept].max(initial=0) + 1, visits.count), np.nan)
        grid[back[kept], man[kept]] = values[kept]
        columns |= {_column(name, step): grid[step] for step in range(1, len(grid))}
    return columns


def visit_grids(patients: Patients, repeated: Sequence[str]) -> tuple[Floats, Patients]:
    """Months before the latest visit, and each repeated input: men by visits, the latest last."""
    depth = 1
    while _column(_MONTHS, depth) in patients:
        depth += 1

    def grid(name: str, latest: Floats) -> Floats:
        earlier = [patients[_column(name, back)] for back in range(depth - 1, 0, -1)]
        return np.array([*earlier, latest]).T

    months = grid(_MONTHS, np.zeros(count(patients)))
    return months, {name: grid(name, patients[name]) for name in repeated}


def psa_growth(patients: Patients) -> Floats:
    return patients.get(PSA_GROWTH, np.full(count(patients), np.nan))
