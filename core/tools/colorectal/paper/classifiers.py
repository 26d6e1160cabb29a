"""The paper's four basic classifiers, and its 14 schemes of combining them."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ....arrays import Flags, Floats, Integers
from ....models.summarise import FEWEST_PATIENTS
from ..bedside.stack import NEIGHBOURS, neighbour_weights

# The paper gives no settings. These are fixed, and leaves grow with the cohort.
FOREST_TREES = 40
ROUNDS = 10
_TREES_IN_A_ROUND = 10
_INNER_FOLDS = 3
STACKED = ("k-NN", "tree", "forest")


class Prototypes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """k-NN over the centres of groups of at least `size` similar patients, so that none is kept."""

    def __init__(self, size: int = FEWEST_PATIENTS) -> None:
        self.size = size

    def fit(self, x: Floats, y: Flags, sample_weight: Floats | None = None) -> Self:
        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        x, y, weight = x[weight > 0], y[weight > 0], weight[weight > 0]
        # A tree that predicts its own inputs cuts them into compact groups of a minimum size.
        cutter = DecisionTreeRegressor(min_samples_leaf=self.size, random_state=0).fit(x, x)
        leaves, group = np.unique(cutter.apply(x), return_inverse=True)
        self.classes_ = np.array([False, True])
        self.centres_ = cutter.tree_.value[leaves, :, 0]
        self.survival_ = np.bincount(group, weight * y) / np.bincount(group, weight)
        self.neighbours_ = KNeighborsRegressor(
            min(NEIGHBOURS, len(leaves)), weights=neighbour_weights, algorithm="brute"
        ).fit(self.centres_, self.survival_)
        return self

    def predict_proba(self, x: Floats) -> Floats:
        survival = self.neighbours_.predict(x)
        return np.column_stack([1 - survival, survival])

    def predict(self, x: Floats) -> Flags:
        return self.predict_proba(x)[:, 1] > 0.5


class BayesianBoosting(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Knowledge-based sampling: each round reweights patients until its verdict tells nothing.

    The odds of survival are the prior odds times every round's likelihood ratio.
    """

    def __init__(self, estimator: Any, rounds: int = ROUNDS) -> None:
        self.estimator, self.rounds = estimator, rounds

    def fit(self, x: Floats, y: Flags, sample_weight: Floats) -> Self:
        weight = sample_weight / sample_weight.mean()
        self.classes_ = np.array([False, True])
        self.prior_ = np.log(weight[y].sum() / weight[~y].sum())
        self.rounds_ = []
        for _ in range(self.rounds):
            member = clone(self.estimator).fit(x, y, sample_weight=weight)
            verdict, truth = self._verdict(member, x), y.astype(int)
            # Half a patient in each cell keeps every ratio finite.
            joint = np.bincount(2 * verdict + truth, weight, 4).reshape(2, 2) + 0.5
            lift = joint * joint.sum() / np.outer(joint.sum(axis=1), joint.sum(axis=0))
            weight = weight / lift[verdict, truth]
            self.rounds_.append((member, np.log(lift[:, 1] / lift[:, 0])))
        return self

    def _verdict(self, member: Any, x: Floats) -> Integers:
        """Better or worse than average. A cut at 50% would call everyone a survivor in year 1."""
        return np.where(member.predict_proba(x)[:, 1] > 1 / (1 + np.exp(-self.prior_)), 1, 0)

    def predict_proba(self, x: Floats) -> Floats:
        evidence = sum(ratios[self._verdict(member, x)] for member, ratios in self.rounds_)
        survival = 1 / (1 + np.exp(-self.prior_ - evidence))
        return np.column_stack([1 - survival, survival])


def basic_classifiers(patients: int, seed: int, trees: int = FOREST_TREES) -> dict[str, Any]:
    def share(parts: int) -> int:
        return max(FEWEST_PATIENTS, patients // parts)

    return {
        "k-NN": Prototypes(share(200)),
        # Without smoothing, an indicator that is constant in one class decides everything.
        "naive Bayes": GaussianNB(var_smoothing=0.02),
        "tree": DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=max(20, share(50)), random_state=seed
        ),
        "forest": RandomForestClassifier(
            trees, min_samples_leaf=share(300), max_features=0.4, random_state=seed
        ),
    }


def inner_folds(seed: int) -> StratifiedKFold:
    return StratifiedKFold(_INNER_FOLDS, shuffle=True, random_state=seed)


def repeating_schemes(patients: int, seed: int) -> dict[str, Any]:
    """Three ways of repeating each of four classifiers. Stacking and voting are the other two."""
    repeated = {}
    for name, member in basic_classifiers(patients, seed, _TREES_IN_A_ROUND).items():
        repeated[f"Bagging, {name}"] = BaggingClassifier(member, ROUNDS, random_state=seed)
        repeated[f"AdaBoost, {name}"] = AdaBoostClassifier(
            member, n_estimators=ROUNDS, random_state=seed
        )
        repeated[f"Bayesian boosting, {name}"] = BayesianBoosting(member)
    return repeated
