"""LASSO Cox regression, with its penalty chosen by cross-validation as in glmnet.

Hand-written for speed over lifelines (the `fitters` benchmark). scikit-survival is as fast, but
lung training must work without it.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Integers
from ..errors import InputError
from .folds import stratified_folds
from .likelihood import MOST_STEPS, PartialLikelihood
from .outcomes import Outcomes

Rule = Literal["one_standard_error", "minimum"]

PENALTIES = 40
SMALLEST_PENALTY = 0.01  # as a share of the penalty that keeps nothing
# Newton's method converges quadratically, so the error left is about the square of this.
LAST_STEP = 1e-3
# Makes the inner system solvable when columns repeat, and does not move the optimum.
DAMPING = 1e-8


@dataclass(frozen=True)
class LassoPath:
    """From the largest penalty down: coefficients, and held-out deviance for each event."""

    penalties: Floats
    coefficients: Floats
    deviance: Floats
    standard_error: Floats

    def chosen(self, rule: Rule) -> int:
        """The penalty of least deviance, or the largest within one standard error of it."""
        best = int(self.deviance.argmin())
        margin = {"minimum": 0.0, "one_standard_error": self.standard_error[best]}[rule]
        return int(np.argmax(self.deviance <= self.deviance[best] + margin))

    def selected(self, rule: Rule, variable: Integers) -> Integers:
        """The variables that keep any column, where `variable[j]` owns column `j`."""
        return np.unique(variable[self.coefficients[self.chosen(rule)] != 0])


def lasso_cox(design: Floats, outcomes: Outcomes, penalties: Floats) -> Floats:
    """Coefficients on the original scale, one row for each of the descending penalties.

    Minimises -(log partial likelihood) / n + penalty * sum(|b|) over standardised columns, by
    proximal Newton steps that start from the previous penalty's answer.
    """
    standard, scale = _standardised(design)
    likelihood = PartialLikelihood(standard, outcomes)
    path, current = [], np.zeros(design.shape[1])
    for penalty in penalties * len(design):
        current = _minimise(likelihood, penalty, current)
        path.append(current / scale)
    return np.array(path)


def cross_validated_lasso(
    design: Floats, outcomes: Outcomes, folds: int = 10, seed: int = 0
) -> LassoPath:
    """The path, scored by the cross-validated likelihood of Verweij and van Houwelingen (1993)."""
    if folds < 2 or outcomes.event.sum() < folds:
        raise InputError(f"Choosing variables needs 2 folds or more, and {folds} events or more.")
    standard, _ = _standardised(design)
    pull, _ = PartialLikelihood(standard, outcomes).slopes(np.zeros(design.shape[1]))
    largest = np.abs(pull).max(initial=0) / len(design) * (1 + 1e-9)
    penalties = largest * np.geomspace(1, SMALLEST_PENALTY, PENALTIES)

    centred = design - design.mean(axis=0)
    everyone = PartialLikelihood(centred, outcomes)
    fold = stratified_folds(outcomes, folds, seed)
    events = np.bincount(fold, outcomes.event, folds)
    deviances = np.empty((folds, PENALTIES))
    for index in range(folds):
        rows = fold != index
        training = PartialLikelihood(centred[rows], outcomes.take(rows))
        path = lasso_cox(design[rows], outcomes.take(rows), penalties)
        deviances[index] = [2 * (training.value(b) - everyone.value(b)) for b in path]
    deviances /= events[:, None]
    mean = np.average(deviances, axis=0, weights=events)
    error = np.sqrt(np.average((deviances - mean) ** 2, axis=0, weights=events) / (folds - 1))
    return LassoPath(penalties, lasso_cox(design, outcomes, penalties), mean, error)


def _standardised(design: Floats) -> tuple[Floats, Floats]:
    scale = np.where(np.ptp(design, axis=0) > 0, design.std(axis=0), np.inf)
    return (design - design.mean(axis=0)) / scale, scale


def _minimise(likelihood: PartialLikelihood, penalty: float, current: Floats) -> Floats:
    def loss(at: Floats) -> float:
        return penalty * float(np.abs(at).sum()) - likelihood.value(at)

    for _ in range(MOST_STEPS):
        gradient, information = likelihood.slopes(current)
        damping = DAMPING * information.max(initial=1) * np.eye(len(current))
        curvature = information + damping
        target = _quadratic_lasso(curvature, gradient + curvature @ current, penalty, current)
        if np.abs(target - current).max(initial=0) < LAST_STEP:
            return target
        ceiling = loss(current) + 1e-8
        while not loss(target) <= ceiling:
            target = (current + target) / 2
        current = target
    return current


def _quadratic_lasso(curvature: Floats, pull: Floats, penalty: float, start: Floats) -> Floats:
    """Minimise b'Cb / 2 - pull'b + penalty * sum(|b|) exactly, by an active-set method."""
    current, signs = start.copy(), np.sign(start)
    for _ in range(MOST_STEPS * len(start)):
        active = signs != 0
        target = np.zeros_like(current)
        target[active] = np.linalg.solve(
            curvature[np.ix_(active, active)], pull[active] - penalty * signs[active]
        )
        crossing = np.flatnonzero(target * signs < 0)
        if len(crossing):
            reach = current[crossing] / (current[crossing] - target[crossing])
            current += reach.min() * (target - current)
            first = crossing[reach.argmin()]
            current[first] = signs[first] = 0
            continue
        current = target
        residual = np.where(active, 0, pull - curvature @ current)
        strongest = np.abs(residual).argmax()
        if abs(residual[strongest]) <= penalty + 1e-9:
            break
        signs[strongest] = np.sign(residual[strongest])
    return current
