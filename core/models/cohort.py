"""What a card keeps of the patients behind a model: counts and shares, never rows."""

from math import prod

import numpy as np

from ..arrays import Flags, Integers
from ..patients.batch import Patients, count
from ..record import Record


class Grouping(Record):
    """Groups of patients, made by cutting each named input at its cut points."""

    cuts: dict[str, list[float]] = {}

    @property
    def size(self) -> int:
        return prod(len(cuts) + 1 for cuts in self.cuts.values())

    def group_of(self, patients: Patients) -> Integers:
        """Each patient's group, or -1 where one of the inputs is unknown."""
        group = np.zeros(count(patients), dtype=np.intp)
        unknown: Flags = np.zeros(len(group), dtype=bool)
        for name, cuts in self.cuts.items():
            group = group * (len(cuts) + 1) + np.searchsorted(cuts, patients[name], side="right")
            unknown |= np.isnan(patients[name])
        return np.where(unknown, -1, group)


class Spread(Record):
    """An input's values and the share of patients with each."""

    values: list[float]
    shares: list[float]


class Reference(Record):
    """The Kaplan-Meier curve of a group, month by month from 0 while it is followed."""

    label: str
    survival: list[float]


class CohortSummary(Record):
    patients: int
    events: int
    # In the next two lists the last entry is the whole cohort's, which group -1 selects.
    spread_by: Grouping
    spreads: list[dict[str, Spread]]
    reference_by: Grouping
    references: list[Reference]
    similar_by: Grouping
    similar: list[int]

    def similar_patients(self, patients: Patients) -> Integers:
        counts: Integers = np.array([*self.similar, self.patients])
        return counts[self.similar_by.group_of(patients)]
