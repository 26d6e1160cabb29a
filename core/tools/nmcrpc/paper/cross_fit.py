"""Fit each treatment's network, and its Cox baseline, without each fold in turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from ....arrays import Flags, Floats, Integers
from ....models.model import Arrays
from ....parallel.running import run_jobs
from ....patients.batch import Patients
from ....survival.cohort import Cohort
from ....survival.folds import by_patient, stratified_folds
from ....survival.plain_cox import plain_cox
from ..bedside import gru
from ..bedside.features import Sequences, VisitFeature, centre_and_scale, latest_visit, standardise
from ..bedside.settings import LandmarkSettings
from .gru_fit import Fitting
from .landmark import LandmarkCohort

Result = TypeVar("Result")
# With ten folds, eight train, one stops the fitting and one is held out, as in the paper.
_INNER_FOLDS = 9


@dataclass(frozen=True)
class CrossFit:
    """A man's two curves both come from his own fold's models, whichever treatment he had.

    So neither has seen him, and his advice does not depend on what he was given.
    """

    men: LandmarkCohort
    settings: LandmarkSettings
    cores: int = -1

    @cached_property
    def fold(self) -> Integers:
        """Each fold gets its share of each treatment, and within it of the events."""
        outcomes, settings = self.men.cohort.outcomes, self.settings
        fold = np.empty(len(outcomes), dtype=np.intp)
        for rows in self.men.arms.values():
            fold[rows] = stratified_folds(outcomes.take(rows), settings.folds, settings.seed)
        return fold

    @cached_property
    def months(self) -> Floats:
        return self.men.months(self.settings.milestone_months)

    @property
    def milestone(self) -> int:
        """Its place in `months`."""
        return int(np.searchsorted(self.months, self.settings.milestone_months))

    def networks(self) -> tuple[Arrays, dict[str, Floats]]:
        """The networks, by arm and then fold, and each man's held-out survival in each arm."""
        method = partial(_network, self.men.features, self.months, self.settings)
        fits = self._each_arm_and_fold("networks", [method], self.settings.folds)[0]
        arrays = gru.stack([network for folds in fits.values() for network, _ in folds])
        return arrays, {arm: by_patient(self.fold, [s for _, s in fits[arm]]) for arm in fits}

    def landmark_cox(self) -> dict[str, Floats]:
        """Held-out survival from a Cox model for each arm, on the latest visit."""
        method = partial(_cox, self.men.features, self.months)
        fits = self._each_arm_and_fold("landmark Cox", [method], self.settings.folds)[0]
        return {arm: by_patient(self.fold, folds) for arm, folds in fits.items()}

    def importances(self, survival: dict[str, Floats]) -> dict[str, dict[str, float]]:
        """By input and arm: the AUROC that is lost when the networks are fitted without it."""
        features, milestone = self.men.features, self.settings.milestone_months
        folds = min(self.settings.importance_folds, self.settings.folds)
        if not folds:
            return {}
        methods = [
            partial(_network, [f for f in features if f != left_out], self.months, self.settings)
            for left_out in features
        ]
        tested, at = self.fold < folds, self.milestone

        def auc(arm: str, curves: Floats) -> float:
            own = self.men.arms[arm]
            return self.men.auroc(tested & own, curves[own[tested], at], milestone)

        return {
            feature.name: {
                arm: auc(arm, survival[arm][tested])
                - auc(arm, by_patient(self.fold[tested], [curves for _, curves in fits]))
                for arm, fits in by_arm.items()
            }
            for feature, by_arm in zip(
                features, self._each_arm_and_fold("importances", methods, folds), strict=True
            )
        }

    def _each_arm_and_fold(
        self, title: str, methods: Sequence[Callable[[Cohort, Patients, int], Result]], folds: int
    ) -> list[dict[str, list[Result]]]:
        cohort, arms = self.men.cohort, self.men.arms
        jobs = [
            partial(_held_out, method, cohort, own & (self.fold != at), self.fold == at, at)
            for method in methods
            for own in arms.values()
            for at in range(folds)
        ]
        results = iter(run_jobs(title, jobs, self.cores))
        return [{arm: [next(results) for _ in range(folds)] for arm in arms} for _ in methods]


def _held_out(
    method: Callable[[Cohort, Patients, int], Result],
    cohort: Cohort,
    train: Flags,
    test: Flags,
    fold: int,
) -> Result:
    # Sliced inside the job, so that only the running jobs hold a copy.
    return method(cohort.take(train), cohort.take(test).patients, fold)


def _network(
    features: list[VisitFeature],
    months: Floats,
    settings: LandmarkSettings,
    train: Cohort,
    test: Patients,
    fold: int,
) -> tuple[Arrays, Floats]:
    seed = settings.seed * 1_000 + fold
    fitting = Fitting(Sequences.of(features, train.patients), train.outcomes.until(months[-1]))
    set_aside = stratified_folds(train.outcomes, _INNER_FOLDS, seed) == 0
    network = fitting.fit(set_aside, settings, seed).arrays() | {"scaling": fitting.scaling}
    outputs = gru.at_latest_visit(gru.stack([network]), Sequences.of(features, test))
    return network, gru.weibull_survival(outputs[0], months)


def _cox(
    features: list[VisitFeature], months: Floats, train: Cohort, test: Patients, _fold: int
) -> Floats:
    known, asked = (latest_visit(features, patients) for patients in (train.patients, test))
    scaling = centre_and_scale(known)
    known, asked = standardise(known, scaling), standardise(asked, scaling)
    return plain_cox(known, train.outcomes, asked, months)
