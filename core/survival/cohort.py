"""Patients with follow-up: the folds they are split into, and their summary for a card."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Integers
from ..models import summarise
from ..models.cohort import CohortSummary, Grouping, Reference
from ..models.unknowns import Unknowns
from ..patients.batch import Patients, take
from ..patients.inputs import Input
from .outcomes import Outcomes, kaplan_meier


@dataclass(frozen=True)
class Cohort:
    inputs: list[Input]
    patients: Patients
    outcomes: Outcomes

    def __len__(self) -> int:
        return len(self.outcomes)

    def take(self, rows: Integers | Flags) -> Self:
        return type(self)(self.inputs, take(self.patients, rows), self.outcomes.take(rows))

    def only(self, inputs: list[Input]) -> Self:
        return type(self)(inputs, {f.name: self.patients[f.name] for f in inputs}, self.outcomes)

    def unknowns(self, groups: Grouping) -> Unknowns:
        return Unknowns(groups, summarise.spreads(self.inputs, groups, self.patients))

    def group_rows(self, groups: Grouping) -> dict[str, Flags]:
        return summarise.group_rows(self.inputs, groups, self.patients)

    def summary(
        self, last_month: float, spread_by: Grouping, reference_by: Grouping, similar_by: Grouping
    ) -> CohortSummary:
        everyone = self._reference("All patients", np.ones(len(self), dtype=bool), last_month)
        references = [
            self._reference(f"All with {label}", rows, last_month)
            if label and rows.sum() >= 3 * summarise.FEWEST_PATIENTS
            else everyone
            for label, rows in self.group_rows(reference_by).items()
        ]
        return CohortSummary(
            patients=len(self),
            events=int(self.outcomes.until(last_month).event.sum()),
            spread_by=spread_by,
            spreads=list(self.unknowns(spread_by).spreads),
            reference_by=reference_by,
            references=[*references, everyone],
            similar_by=similar_by,
            similar=[int(rows.sum()) for rows in self.group_rows(similar_by).values()],
        )

    def _reference(self, label: str, rows: Flags, last_month: float) -> Reference:
        group = self.outcomes.take(rows)
        followed = min(np.sort(group.time)[-summarise.FEWEST_PATIENTS], last_month)
        observed = kaplan_meier(group, np.arange(int(followed) + 1.0)).survival
        return Reference(label=label, survival=[1.0, *observed[1:].round(3)])
