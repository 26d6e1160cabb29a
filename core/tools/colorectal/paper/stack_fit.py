"""Fit one site's yearly stacks with scikit-learn, calibrate them, and keep them as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from ....arrays import Flags, Floats
from ....models.model import Arrays
from ....survival.outcomes import Outcomes
from ....survival.trees import Trees
from ..bedside.stack import calibration_columns
from .classifiers import STACKED, basic_classifiers, inner_folds
from .labels import labels

# Where the calibration curve may bend, by the number of deaths that are needed to place it.
_KNOTS = ((1000, (0.002, 0.2, 0.5, 0.8, 0.998)), (200, (0.01, 0.5, 0.99)), (0, (0.02, 0.98)))
_RIDGE = 1e-3


@dataclass(frozen=True)
class FittedStack:
    """The same fit as scikit-learn's StackingClassifier, which discards the inner votes."""

    members: list[Any]
    bayes: GaussianNB
    inner_votes: Floats

    def votes(self, x: Floats) -> Floats:
        return _votes(self.members, x)


def _votes(members: Sequence[Any], x: Floats) -> Floats:
    return np.column_stack([member.predict_proba(x)[:, 1] for member in members])


def fit_stack(x: Floats, alive: Flags, weights: Floats, seed: int) -> FittedStack:
    basic = basic_classifiers(len(x), seed)

    def members(rows: Any) -> list[Any]:
        return [clone(basic[name]).fit(x[rows], alive[rows], weights[rows]) for name in STACKED]

    votes = np.empty((len(x), len(STACKED)))
    for inside, outside in inner_folds(seed).split(x, alive):
        votes[outside] = _votes(members(inside), x[outside])
    return FittedStack(members(slice(None)), GaussianNB().fit(votes, alive, weights), votes)


def fit_site(x: Floats, outcomes: Outcomes, months: Floats, seed: int) -> Arrays:
    deaths = outcomes.until(months[0]).event.sum()
    knots = next(places for fewest, places in _KNOTS if deaths >= fewest)
    stacks, calibrations = [], []
    for month in months:
        alive, weights = labels(outcomes, month)
        known = weights > 0
        stacks.append(fit_stack(x[known], alive[known], weights[known], seed))
        calibrations.append(_calibrate(stacks[-1], alive[known], weights[known], knots))
    calibration = {
        name: np.stack([year[name] for year in calibrations]) for name in calibrations[0]
    }
    return as_arrays(stacks) | calibration


def _calibrate(
    stack: FittedStack, alive: Flags, weights: Floats, places: Sequence[float]
) -> Arrays:
    """Logistic regression on the log-odds of patients whom the members had not seen."""
    log_odds = np.diff(stack.bayes.predict_joint_log_proba(stack.inner_votes))[:, 0]
    knots = np.quantile(log_odds, places) + 1e-3 * np.arange(len(places))
    columns = calibration_columns(log_odds, knots)
    fitted = LogisticRegression(
        C=1 / _RIDGE, fit_intercept=False, solver="newton-cholesky", tol=1e-8
    )
    survival = fitted.fit(columns, alive, weights).predict_proba(columns)[:, 1]
    ridge = _RIDGE * np.eye(len(knots))
    bread = np.linalg.inv((columns.T * weights * survival * (1 - survival)) @ columns + ridge)
    meat = (columns.T * (weights * (alive - survival)) ** 2) @ columns + ridge
    return {
        "calibration_knots": knots,
        "calibration": fitted.coef_[0],
        "calibration_root": bread @ np.linalg.cholesky(meat),
    }


def as_arrays(stacks: Sequence[FittedStack]) -> Arrays:
    neighbours = [stack.members[0] for stack in stacks]
    sizes = np.array([len(member.centres_) for member in neighbours])
    prototypes = np.zeros((len(stacks), sizes.max(), neighbours[0].centres_.shape[1]))
    survival = np.zeros(prototypes.shape[:2])
    for year, member in enumerate(neighbours):
        prototypes[year, : sizes[year]], survival[year, : sizes[year]] = (
            member.centres_,
            member.survival_,
        )
    trees = [t.tree_ for stack in stacks for t in (stack.members[1], *stack.members[2].estimators_)]
    leaf_survival = np.concatenate([tree.value[:, 0, -1] * (tree.feature < 0) for tree in trees])
    return Trees.of_sklearn(trees).arrays() | {
        "leaf_survival": leaf_survival,
        "prototypes": prototypes,
        "prototype_count": sizes,
        "prototype_survival": survival,
        "bayes_prior": np.stack([stack.bayes.class_prior_ for stack in stacks]),
        "bayes_mean": np.stack([stack.bayes.theta_ for stack in stacks]),
        "bayes_variance": np.stack([stack.bayes.var_ for stack in stacks]),
    }
