"""Choosing the survival node's parents, and fitting its Cox model, from incomplete rows.

An unknown state is replaced by its probabilities under the network, given the rest of the row
(regression calibration). No row is dropped, and having a value recorded is never a predictor.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ....arrays import Flags, Floats, Integers
from ....network.model import UNKNOWN
from ....survival.lasso import LassoPath, cross_validated_lasso
from ....survival.likelihood import PartialLikelihood
from ....survival.outcomes import Outcomes
from ....survival.univariate_filter import univariate_p_values
from ..bedside.settings import Column, NetworkSettings
from ..bedside.survival_node import SurvivalNode

# A standard normal prior on each log hazard ratio, which matters only for very rare states.
RIDGE = 1.0
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Selection:
    """How the parents were chosen. There is no path if nothing passed the screen."""

    p_values: dict[str, float]
    filtered: tuple[str, ...]
    path: LassoPath | None
    selected: tuple[str, ...]


class StateDesign:
    """The regression columns of every node, from each row's posteriors."""

    def __init__(self, columns: Sequence[Column], beliefs: Sequence[Floats]) -> None:
        codings = [_coding(c, b.mean(axis=0)) for c, b in zip(columns, beliefs, strict=True)]
        nodes = np.arange(len(columns))
        self.names = [column.name for column in columns]
        self.state_owner = np.repeat(nodes, [len(coding) for coding in codings])
        self.owner = np.repeat(nodes, [coding.shape[1] for coding in codings])
        self.one_way: Flags = np.array([c.worse is not None for c in columns])[self.owner]
        self.coding: Floats = block_diag(*codings)
        self.matrix: Floats = np.hstack(beliefs) @ self.coding


def select_parents(
    design: StateDesign, rows: Integers, outcomes: Outcomes, settings: NetworkSettings, seed: int
) -> Selection:
    """Screen each variable where it was recorded, then run the LASSO on those that pass."""
    recorded = np.where(rows[:, design.owner] == UNKNOWN, np.nan, design.matrix)
    found = univariate_p_values(recorded, design.owner, outcomes)
    p_values = dict.fromkeys(design.names, 1.0) | dict(
        zip(design.names, found.tolist(), strict=False)
    )
    filtered = tuple(
        name
        for name, p_value in p_values.items()
        if p_value < SIGNIFICANCE and name not in settings.indirect
    )
    offered = np.isin(design.names, filtered)[design.owner]
    if not offered.any():
        return Selection(p_values, filtered, None, ())
    path = cross_validated_lasso(design.matrix[:, offered], outcomes, settings.lasso_folds, seed)
    chosen = path.selected(settings.rule, design.owner[offered])
    return Selection(p_values, filtered, path, tuple(design.names[node] for node in chosen))


def fit_survival_node(
    design: StateDesign, parents: Sequence[str], outcomes: Outcomes, last_month: int
) -> SurvivalNode:
    """Fit Cox to the parents, pooling neighbouring states whose order of risk is the wrong way."""
    kept = np.flatnonzero(np.isin(design.names, parents)[design.owner])
    while True:
        likelihood = PartialLikelihood(design.matrix[:, kept], outcomes)
        coefficients, covariance = likelihood.maximise(RIDGE)
        wrong_way = np.where(design.one_way[kept], coefficients, 0)
        if not (wrong_way < 0).any():
            break
        kept = np.delete(kept, wrong_way.argmin())

    states = np.isin(design.state_owner, design.owner[kept])
    coding = design.coding[np.ix_(states, kept)]
    baseline = likelihood.baseline(coefficients, np.arange(last_month + 1.0))
    return SurvivalNode(
        owner=design.state_owner[states],
        effects=coding @ coefficients,
        covariance=coding @ covariance @ coding.T,
        hazard=baseline["hazard"],
        hazard_variance=baseline["hazard_variance"],
        hazard_gradient=baseline["hazard_gradient"] @ np.linalg.pinv(coding),
    )


def _coding(column: Column, shares: Floats) -> Floats:
    """States by regression columns, against the commonest state.

    An ordered column has one step between each pair of neighbouring states, signed so that a
    positive coefficient runs towards the worse end. Any other has one indicator a state.
    """
    size, commonest = len(shares), shares.argmax()
    if not column.ordered:
        return np.delete(np.eye(size), commonest, axis=1)
    steps = np.tri(size, size - 1, -1) * (-1 if column.worse == "lower" else 1)
    against_commonest: Floats = steps - steps[commonest]
    return against_commonest
