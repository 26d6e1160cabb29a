"""The men who reach the landmark, with what was known of them by then."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Flags, Floats
from ....errors import InputError
from ....survival.cohort import Cohort
from ....survival.discrimination import time_dependent_auc
from ..bedside.features import VisitFeature, choose_features
from ..bedside.treatments import ADT, ARM_LABELS, INTENSIFIED

_FEWEST_MEN, _FEWEST_EVENTS, _FEWEST_AT_RISK = 50, 10, 10
_LONGEST_MONTHS = 60


@dataclass(frozen=True)
class LandmarkCohort:
    """Follow-up is counted from the landmark, and the patients carry their earlier visits."""

    cohort: Cohort
    repeated: list[str]
    intensified: Flags

    @cached_property
    def features(self) -> list[VisitFeature]:
        return choose_features(self.cohort.inputs, self.repeated, self.cohort.patients)

    @property
    def arms(self) -> dict[str, Flags]:
        """The men of each arm that has any."""
        arms = {ADT: ~self.intensified, INTENSIFIED: self.intensified}
        return {arm: rows for arm, rows in arms.items() if rows.any()}

    def auroc(self, rows: Flags, survival: Floats, milestone: float) -> float:
        """NaN if these men have no event by the milestone, or none is followed beyond it."""
        try:
            return time_dependent_auc(self.cohort.outcomes.take(rows), -survival, milestone).value
        except InputError:
            return np.nan

    def months(self, milestone: float) -> Floats:
        """Every month for which each arm is still followed, and the milestone."""
        last = max(_LONGEST_MONTHS, milestone)
        for arm, rows in self.arms.items():
            outcomes = self.cohort.outcomes.take(rows)
            events = int(outcomes.until(milestone).event.sum())
            beyond = int((outcomes.time > milestone).sum())
            if len(outcomes) < _FEWEST_MEN or events < _FEWEST_EVENTS or beyond < _FEWEST_AT_RISK:
                raise InputError(
                    f"treatment: each group needs {_FEWEST_MEN} men at the landmark, "
                    f"{_FEWEST_EVENTS} events in the {milestone:g} months after it and "
                    f"{_FEWEST_AT_RISK} men followed for longer. {ARM_LABELS[arm]} has "
                    f"{len(outcomes)}, {events} and {beyond}."
                )
            last = min(last, np.sort(outcomes.time)[-_FEWEST_AT_RISK])
        return np.union1d(np.arange(int(last) + 1.0), [milestone])
