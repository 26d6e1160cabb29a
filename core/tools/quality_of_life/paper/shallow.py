"""Fit an outcome's 10-unit network, and let the validation part choose its variables."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from ....arrays import Floats
from ....models.agreement import r_squared
from ....models.model import Arrays
from ....patients.batch import Patients
from ..bedside.features import BaselineFeatures, covariance_of, with_expected

UNITS = 10
_PENALTIES = (1.0, 4.0, 16.0)


@dataclass(frozen=True)
class Part:
    """Patients who all have one outcome's score."""

    patients: Patients
    scores: Floats


@dataclass(frozen=True)
class Shallow:
    variables: list[str]
    regressor: MLPRegressor
    # Of the training scores, which the regressor learns in standard units.
    mean: float
    scale: float
    validation_r2: float

    def arrays(self, features: BaselineFeatures) -> Arrays:
        """Over all of `features`' columns, with no weight on those of other outcomes."""
        (first, second), (bias, intercept) = self.regressor.coefs_, self.regressor.intercepts_
        hidden = np.zeros((len(features.owner), UNITS))
        hidden[features.columns_of(self.variables)] = first
        return {
            "hidden": hidden,
            "bias": bias,
            "output": second[:, 0] * self.scale,
            "intercept": intercept[0] * self.scale + self.mean,
        }


def fit_shallow(
    variables: list[str], features: BaselineFeatures, train: Part, tune: Part, seed: int
) -> Shallow:
    own = features.only(variables)
    covariance = covariance_of(own.matrix(train.patients))
    known, unseen = (with_expected(own.matrix(part.patients), covariance) for part in (train, tune))
    mean, scale, fits = float(train.scores.mean()), float(train.scores.std()) or 1, []
    for penalty in _PENALTIES:
        regressor = MLPRegressor(
            hidden_layer_sizes=(UNITS,),
            activation="logistic",
            solver="lbfgs",
            alpha=penalty,
            max_iter=150,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            regressor.fit(known, (train.scores - mean) / scale)
        r2 = r_squared(tune.scores, regressor.predict(unseen) * scale + mean)
        fits.append(Shallow(variables, regressor, mean, scale, r2))
    return max(fits, key=lambda fit: fit.validation_r2)
