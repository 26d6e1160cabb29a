"""The paper's three ways to fill gaps. Each learns from the training rows alone."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn import config_context
from sklearn.base import TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.linear_model import Ridge

from ....arrays import Floats

# KNN would otherwise take its distances a gigabyte at a time.
_WORKING_MEGABYTES = 64

IMPUTERS: dict[str, Callable[[], TransformerMixin]] = {
    "median": lambda: SimpleImputer(strategy="median"),
    "knn": lambda: KNNImputer(n_neighbors=2),
    "mice": lambda: IterativeImputer(Ridge(), max_iter=3),
}


def impute(name: str, train: Floats, test: Floats) -> tuple[Floats, Floats]:
    if not (np.isnan(train).any() or np.isnan(test).any()):
        return train, test
    with warnings.catch_warnings(), config_context(working_memory=_WORKING_MEGABYTES):
        # Chained equations are run for a set number of rounds, not to convergence.
        warnings.simplefilter("ignore", ConvergenceWarning)
        imputer = IMPUTERS[name]()
        filled = imputer.fit_transform(train)
        return filled, imputer.transform(test) if len(test) else test
