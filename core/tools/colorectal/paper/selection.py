"""Forward selection with decision trees, for all five years at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from ....arrays import Floats, Integers
from ....models.summarise import FEWEST_PATIENTS
from ....patients.batch import Patients
from ....survival.folds import stratified_folds
from ....survival.outcomes import Outcomes
from ..bedside.attributes import Attribute
from .labels import chance_alive

MOST_ATTRIBUTES = 6
_FOLDS = 5


def forward_selection(
    attributes: Sequence[Attribute],
    patients: Patients,
    outcomes: Outcomes,
    months: Floats,
    seed: int,
) -> list[Attribute]:
    """Add, up to six times, the attribute that best predicts what the chosen ones leave over.

    Each attribute gets a small tree of its own, and the trees add up. One tree on all the
    chosen attributes, as in the paper, runs out of patients before it reaches the sixth.
    """
    target = chance_alive(outcomes, months).mean(axis=1)
    fold = stratified_folds(outcomes, _FOLDS, seed)
    columns = {a.name: a.columns(patients).astype(np.float32) for a in attributes}
    left_over = target - target.mean()
    explained: dict[str, Floats] = {}
    while len(explained) < min(MOST_ATTRIBUTES, len(attributes)):
        errors = {n: _error(x, left_over, fold) for n, x in columns.items() if n not in explained}
        explained[min(errors, key=errors.__getitem__)] = np.zeros(len(target))
        for name, before in explained.items():
            rest = left_over + before
            explained[name] = _tree(columns[name], rest, leaves=8).predict(columns[name])
            left_over = rest - explained[name]
    by_name = {attribute.name: attribute for attribute in attributes}
    return [by_name[name] for name in explained]


def _tree(x: NDArray[np.float32], y: Floats, leaves: int) -> DecisionTreeRegressor:
    smallest = max(FEWEST_PATIENTS, len(y) // 100)
    tree = DecisionTreeRegressor(max_leaf_nodes=leaves, min_samples_leaf=smallest, random_state=0)
    return tree.fit(x, y, check_input=False)


def _error(x: NDArray[np.float32], y: Floats, fold: Integers) -> float:
    return sum(
        float(((y[out] - _tree(x[~out], y[~out], 3).predict(x[out], check_input=False)) ** 2).sum())
        for out in fold == np.arange(_FOLDS)[:, None]
    )
