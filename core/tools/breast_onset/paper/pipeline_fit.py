"""Fit one pipeline: encode, impute, select, learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ....arrays import Floats, Integers
from ....errors import InputError
from ....models.cohort import Grouping
from ....models.model import Arrays
from ....models.summarise import FEWEST_PATIENTS
from ....models.validation import Validation
from ....survival.cohort import Cohort
from ....survival.evaluation import evaluate
from ....survival.learners import boosting, discrete, forest, linear, survival_machines
from ....survival.learners.sample import Sample, time_steps
from ....survival.learners.saved import SavedLearner
from ..bedside.features import Feature, Features, plain_features
from ..bedside.pipeline import PipelineStructure, SavedPipeline
from .imputers import impute
from .selections import SELECTIONS

Learner = Callable[[Sample], SavedLearner]
PAPER_LEARNERS: dict[str, Learner] = {
    "cox": linear.fit_cox,
    "coxnet": linear.fit_coxnet,
    "aft": linear.fit_aft,
    "forest": forest.fit_forest,
    "boosting": boosting.fit_gradient_boosting,
    "componentwise": boosting.fit_componentwise_boosting,
    "deephit": discrete.fit_deephit,
    "dsm": survival_machines.fit_survival_machines,
    "mtlr": discrete.fit_mtlr,
}
FINE_TUNED = "mtlr-soft-l1"
LEARNERS = PAPER_LEARNERS | {FINE_TUNED: discrete.fit_fine_tuned_mtlr}


class Pipeline(NamedTuple):
    imputer: str
    selection: str
    learner: str

    def __str__(self) -> str:
        return "/".join(self)


PAPER_PIPELINE = Pipeline("mice", "elastic-net", "mtlr")


@dataclass(frozen=True)
class Plan:
    """What all pipelines of a study share."""

    features: list[Feature]
    last_month: float
    # Where the Brier score and observed/expected are read.
    horizon: float
    seed: int = 0

    @classmethod
    def of(cls, cohort: Cohort, seed: int) -> Self:
        """Curves end while a twentieth of the women are still followed.

        They are scored at ten years, or earlier if three quarters have left by then.
        """
        time = cohort.outcomes.time
        last_month = _rounded_down(min(np.quantile(time, 0.95), np.sort(time)[-FEWEST_PATIENTS]))
        horizon = min(_rounded_down(np.quantile(time, 0.75)), last_month, 120)
        if horizon < 1 or cohort.outcomes.until(horizon).event.sum() < FEWEST_PATIENTS:
            raise InputError(
                f"Fewer than {FEWEST_PATIENTS} events fall in the first {horizon:g} months, where "
                "the pipelines are compared. Check the unit of follow-up."
            )
        return cls(plain_features(cohort.inputs, cohort.patients), last_month, horizon, seed)


def _rounded_down(months: float) -> float:
    """To whole years, or whole months if short, and below any end that all follow-up shares."""
    step = 12 if months > 36 else 1
    return float(max(np.ceil(months / step) - 1, 0) * step)


@dataclass(frozen=True)
class Prepared:
    """Training and test rows as complete features. `columns` are their places in the design."""

    train: Sample
    test: Floats
    columns: Integers
    centre: Floats
    scale: Floats

    def only(self, kept: Integers) -> Self:
        test, train = np.ascontiguousarray(self.test[:, kept]), self.train.only(kept)
        return type(self)(train, test, self.columns[kept], self.centre[kept], self.scale[kept])


@dataclass(frozen=True)
class Fitted:
    structure: PipelineStructure
    arrays: Arrays
    settings: dict[str, float]
    model: SavedPipeline
    # The inputs that the model reads, and those that were constant or repeated another.
    used: list[str]
    uninformative: list[str]

    def validate(self, title: str, test: Cohort, horizon: float) -> Validation:
        months = np.union1d(self.arrays["months"], [horizon])
        survival = 1 - self.model.risk(test.patients, months)
        return evaluate(title, test.outcomes, months, survival, horizon)


def prepare(plan: Plan, imputer: str, train: Cohort, test: Cohort) -> Prepared:
    """Standardise and impute by the training rows, without their constant or repeated columns."""
    features = Features(train.inputs, plan.features)
    x, test_x = features.with_gaps(train.patients), features.with_gaps(test.patients)
    varying = np.flatnonzero(np.fmax.reduce(x) > np.fmin.reduce(x))
    first = {x[:, column].tobytes(): column for column in varying[::-1]}
    columns = np.sort(list(first.values()))
    if not len(columns):
        raise InputError("No column differs between patients, so there is nothing to learn from.")
    centre, scale = np.nanmean(x[:, columns], axis=0), np.nanstd(x[:, columns], axis=0)
    x, test_x = ((rows[:, columns] - centre) / scale for rows in (x, test_x))
    x, test_x = impute(imputer, x, test_x)
    months = time_steps(train.outcomes, plan.last_month)
    sample = Sample(x, train.outcomes.until(plan.last_month), months, plan.seed)
    return Prepared(sample, test_x, columns, centre, scale)


def fit_pipeline(plan: Plan, pipeline: Pipeline, cohort: Cohort, spread_by: Grouping) -> Fitted:
    """`spread_by` are the groups within which the model averages over unknown inputs."""
    prepared = prepare(plan, pipeline.imputer, cohort, cohort.take(np.arange(0)))
    selected = prepared.only(SELECTIONS[pipeline.selection](prepared.train))
    learner = LEARNERS[pipeline.learner](selected.train)

    feature_of = np.repeat(
        np.arange(len(plan.features)), [feature.width for feature in plan.features]
    )

    def inputs_in(columns: Integers) -> list[str]:
        names = {name for place in feature_of[columns] for name in plan.features[place].inputs}
        return [field.name for field in cohort.inputs if field.name in names]

    kept = np.unique(feature_of[selected.columns])
    features = [plan.features[place] for place in kept]
    structure = PipelineStructure(features=features, body=learner.body, head=learner.head)
    arrays = learner.arrays | {
        "columns": np.searchsorted(np.flatnonzero(np.isin(feature_of, kept)), selected.columns),
        "centre": selected.centre,
        "scale": selected.scale,
    }
    model = SavedPipeline(cohort.inputs, structure, arrays, cohort.unknowns(spread_by))
    informative = inputs_in(prepared.columns)
    dropped = [field.name for field in cohort.inputs if field.name not in informative]
    return Fitted(structure, arrays, learner.settings, model, inputs_in(selected.columns), dropped)
