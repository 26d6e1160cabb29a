"""Random survival forest (Ishwaran et al. 2008), fitted by scikit-survival."""

import numpy as np
from sksurv.ensemble import RandomSurvivalForest

from ...models.summarise import FEWEST_PATIENTS
from ..discrimination import harrell_c
from ..trees import Trees
from .sample import Sample
from .saved import SavedLearner

TREES, _TUNING_TREES, _DEPTH = 60, 15, 8
_LEAF_SIZES = (FEWEST_PATIENTS, 4 * FEWEST_PATIENTS)
# The cost of the library's log-rank split grows with the square of a tree's patients.
_MOST_IN_A_TREE = 2_000


def grow_forest(sample: Sample, trees: int, leaf_size: int) -> RandomSurvivalForest:
    """Time is counted in the sample's steps, which keeps each leaf's curve short."""
    forest = RandomSurvivalForest(
        trees,
        max_depth=_DEPTH,
        min_samples_leaf=leaf_size,
        max_samples=min(len(sample), _MOST_IN_A_TREE),
        random_state=sample.seed,
    )
    return forest.fit(sample.x, sample.labels(sample.steps()))


def _saved(sample: Sample, trees: int, leaf_size: int) -> SavedLearner:
    forest = grow_forest(sample, trees, leaf_size)
    survival = np.concatenate([tree.tree_.value[:, :, 1] for tree in forest.estimators_])
    step = np.searchsorted(forest.unique_times_, np.arange(len(sample.months)), side="right")
    events = np.pad(1 - survival, ((0, 0), (1, 0)))[:, step] / trees
    arrays = {"months": sample.months, "node_values": events}
    arrays |= Trees.of_sklearn([tree.tree_ for tree in forest.estimators_]).arrays()
    return SavedLearner("trees", "curve", arrays, {"leaf_size": leaf_size})


def fit_forest(sample: Sample) -> SavedLearner:
    """The leaf size is the one with which a smaller forest ranks held-out patients best."""
    fitting, tuning = sample.split()

    def ranking(leaf_size: int) -> float:
        survival = _saved(fitting, _TUNING_TREES, leaf_size).survival(tuning.x)
        return harrell_c(tuning.outcomes, -survival.sum(axis=1)).value

    return _saved(sample, TREES, max(_LEAF_SIZES, key=ranking))
