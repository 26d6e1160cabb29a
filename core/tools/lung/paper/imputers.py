"""The imputers that the network is compared with.

The chains are hand-written, because scikit-learn's do not impute categories.

Each learns from the training states alone, and returns one or more completed copies of `rows`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression

from ....arrays import Floats, Integers
from ....network.model import UNKNOWN

Imputer = Callable[[Integers, Integers, Sequence[int], int], list[Integers]]

NEIGHBOURS = 5
IMPUTATIONS = 10
TRAINING_SWEEPS = 3
FILLING_SWEEPS = 5


def mode(training: Integers, rows: Integers, sizes: Sequence[int], seed: int) -> list[Integers]:
    """The commonest state."""
    commonest = [np.bincount(c[c != UNKNOWN], minlength=1).argmax() for c in training.T]
    return [np.where(rows == UNKNOWN, commonest, rows)]


def knn(training: Integers, rows: Integers, sizes: Sequence[int], seed: int) -> list[Integers]:
    """The vote of the five nearest patients who have the value."""
    imputer = KNNImputer(n_neighbors=NEIGHBOURS, keep_empty_features=True)
    votes = imputer.fit(_indicators(training, sizes)).transform(_indicators(rows, sizes))
    by_node = np.split(votes, np.cumsum(sizes)[:-1], axis=1)
    return [np.column_stack([block.argmax(axis=1) for block in by_node])]


def mice(training: Integers, rows: Integers, sizes: Sequence[int], seed: int) -> list[Integers]:
    """Ten chains of draws from chained multinomial regressions, which the chains share."""
    rng = np.random.default_rng(seed)

    def draw(chances: Floats) -> Integers:
        drawn: Integers = (rng.random((len(chances), 1)) > chances.cumsum(1)[:, :-1]).sum(axis=1)
        return drawn

    copies = np.tile(rows, (IMPUTATIONS, 1))
    filled = _chained(training, copies, sizes, lambda: LogisticRegression(max_iter=500), draw)
    return np.split(filled, IMPUTATIONS)


def miss_forest(
    training: Integers, rows: Integers, sizes: Sequence[int], seed: int
) -> list[Integers]:
    """The likeliest state under chained random forests of 100 trees."""

    def forest() -> Any:
        return RandomForestClassifier(100, random_state=seed)

    return [_chained(training, rows, sizes, forest, lambda chances: chances.argmax(axis=1))]


IMPUTERS: dict[str, Imputer] = {"mode": mode, "KNN": knn, "MICE": mice, "missForest": miss_forest}


def _indicators(rows: Integers, sizes: Sequence[int]) -> Floats:
    # UNKNOWN is -1, which picks the extra row of NaN.
    tables = [np.vstack([np.eye(size), np.full(size, np.nan)]) for size in sizes]
    return np.hstack([table[column] for table, column in zip(tables, rows.T, strict=True)])


def _chained(
    training: Integers,
    rows: Integers,
    sizes: Sequence[int],
    learner: Callable[[], Any],
    choose: Callable[[Floats], Integers],
) -> Integers:
    """Start from the mode, then predict each column from the others, sweep after sweep."""
    if len(sizes) == 1:
        return mode(training, rows, sizes, 0)[0]
    owner = np.repeat(np.arange(len(sizes)), sizes)
    varied = [n for n, c in enumerate(training.T) if len(set(c) - {UNKNOWN}) > 1]
    models: dict[int, Any] = {}

    def others(states: Integers, node: int) -> Floats:
        return _indicators(states, sizes)[:, owner != node]

    def sweep(original: Integers, filled: Integers, learn: bool) -> None:
        for node in varied:
            gaps = original[:, node] == UNKNOWN
            if learn:
                models[node] = learner().fit(others(filled[~gaps], node), filled[~gaps, node])
            if gaps.any():
                chances = models[node].predict_proba(others(filled[gaps], node))
                filled[gaps, node] = models[node].classes_[choose(chances)]

    [completed], [filled] = mode(training, training, sizes, 0), mode(training, rows, sizes, 0)
    for _ in range(TRAINING_SWEEPS if (training == UNKNOWN).any() else 1):
        sweep(training, completed, learn=True)
    for _ in range(FILLING_SWEEPS):
        sweep(rows, filled, learn=False)
    return filled
