"""Gradient boosting of Cox's partial likelihood, with trees or one feature at a time.

Hand-written for speed: scikit-survival compares every pair of patients (`fitters` benchmark).
"""

from collections.abc import Iterator
from itertools import accumulate, islice

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from ...arrays import Floats
from ...models.summarise import FEWEST_PATIENTS
from ..early_stopping import best_so_far
from ..trees import Trees
from .linear import proportional
from .sample import Sample
from .saved import SavedLearner

TREE_DEPTH, TREE_RATE, _MOST_TREES = 2, 0.2, 200
COMPONENT_RATE, _MOST_COMPONENTS = 0.1, 500


def boosted_trees(sample: Sample, rate: float) -> Iterator[DecisionTreeRegressor]:
    """Trees without end, each fitted to the residuals of those before it."""
    likelihood, score = sample.breslow(), np.zeros(len(sample))
    x, rng = sample.x.astype(np.float32), np.random.RandomState(sample.seed)
    while True:
        tree = DecisionTreeRegressor(
            max_depth=TREE_DEPTH, min_samples_leaf=FEWEST_PATIENTS, random_state=rng
        )
        with config_context(skip_parameter_validation=True):
            tree.fit(x, likelihood.residuals(score), check_input=False)
        score += rate * tree.predict(x, check_input=False)
        yield tree


def boosted_components(sample: Sample, rate: float) -> Iterator[Floats]:
    """Steps without end, each in the coefficient of the feature that best fits the residuals."""
    likelihood, score = sample.breslow(), np.zeros(len(sample))
    squares = np.maximum((sample.x**2).sum(axis=0), 1e-12)
    while True:
        products = likelihood.residuals(score) @ sample.x
        best, step = np.argmax(products**2 / squares), np.zeros(len(squares))
        step[best] = rate * products[best] / squares[best]
        score += step[best] * sample.x[:, best]
        yield step


def _best_rounds(tuning: Sample, steps: Iterator[Floats], most: int) -> int:
    """Where the held-out likelihood peaks, given each round's step in the held-out scores."""
    likelihood = tuning.breslow()
    losses = (-likelihood.value_of_score(score) for score in accumulate(islice(steps, most)))
    return max(best_so_far(losses, patience=most // 10 + 1), default=1)


def _per_event(rate: float, sample: Sample) -> float:
    """Residuals shrink with the share of events, so a rare outcome needs longer steps."""
    return rate / float(sample.outcomes.event.mean())


def fit_gradient_boosting(sample: Sample) -> SavedLearner:
    fitting, tuning = sample.split()
    # A leaf of ten with one early event would otherwise take a huge step when events are rare.
    rate = min(_per_event(TREE_RATE, sample), 1.0)
    steps = (rate * tree.predict(tuning.x) for tree in boosted_trees(fitting, rate))
    rounds = _best_rounds(tuning, steps, _MOST_TREES)
    trees = list(islice(boosted_trees(sample, rate), rounds))
    values = rate * np.concatenate([tree.tree_.value[:, 0] for tree in trees])
    arrays = {"months": sample.months, "node_values": values}
    arrays |= Trees.of_sklearn([tree.tree_ for tree in trees]).arrays()
    score = SavedLearner("trees", "hazards", arrays).outputs(sample.x)[:, 0]
    arrays["hazard"] = sample.breslow().hazard(score, sample.months)
    return SavedLearner("trees", "hazards", arrays, {"rounds": rounds, "rate": rate})


def fit_componentwise_boosting(sample: Sample) -> SavedLearner:
    fitting, tuning = sample.split()
    rate = _per_event(COMPONENT_RATE, sample)
    steps = (tuning.x @ step for step in boosted_components(fitting, rate))
    rounds = _best_rounds(tuning, steps, _MOST_COMPONENTS)
    coefficients = np.sum(list(islice(boosted_components(sample, rate), rounds)), axis=0)
    return proportional(sample, coefficients, rounds=rounds, rate=rate)
