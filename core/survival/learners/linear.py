"""Cox, elastic-net Cox and Weibull accelerated failure time."""

import warnings

import numpy as np
import pandas as pd
from lifelines import WeibullAFTFitter
from sklearn.exceptions import ConvergenceWarning
from sksurv.linear_model import CoxnetSurvivalAnalysis

from ...arrays import Floats
from ..discrimination import harrell_c
from ..likelihood import PartialLikelihood
from ..outcomes import SHORTEST_MONTHS, Outcomes
from .sample import INNER_FOLDS, Sample
from .saved import SavedLearner

# Keeps a fit finite when features are collinear or a rare category has no events.
RIDGE = 0.1
_LASSO_SHARES, _PENALTIES = (0.5, 1.0), 10


def proportional(sample: Sample, coefficients: Floats, **settings: float) -> SavedLearner:
    """A linear score with Breslow's baseline."""
    hazard = sample.breslow().hazard(sample.x @ coefficients, sample.months)
    arrays = {"months": sample.months, "coefficients": coefficients, "hazard": hazard}
    return SavedLearner("linear", "hazards", arrays, settings)


def cox_coefficients(x: Floats, outcomes: Outcomes) -> tuple[Floats, Floats]:
    """The coefficients and their covariance."""
    return PartialLikelihood(x, outcomes).maximise(RIDGE)


def fit_cox(sample: Sample) -> SavedLearner:
    return proportional(sample, cox_coefficients(sample.x, sample.outcomes)[0])


def _path(sample: Sample, lasso_share: float, penalties: Floats | None) -> tuple[Floats, Floats]:
    """Penalties, strongest first, and features by penalties."""
    net = CoxnetSurvivalAnalysis(
        l1_ratio=lasso_share, alphas=penalties, n_alphas=_PENALTIES, alpha_min_ratio=0.005
    )
    with warnings.catch_warnings():
        # Tuning passes over penalties that are too strong or too weak to be of use.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "all coefficients are zero")
        net.fit(sample.x, sample.labels())
    return net.alphas_, net.coef_


def fit_coxnet(sample: Sample) -> SavedLearner:
    """The penalty and its lasso share have the best C-index in five inner folds."""
    splits = [sample.split(fold) for fold in range(INNER_FOLDS)]
    candidates = []
    for share in _LASSO_SHARES:
        penalties, coefficients = _path(sample, share, None)
        scores = np.zeros(len(penalties))
        for fitting, tuning in splits:
            risks = (tuning.x @ _path(fitting, share, penalties)[1]).T
            # The library ends a path early once it stops improving.
            ranks = [harrell_c(tuning.outcomes, risk).value for risk in risks]
            scores += np.pad(ranks, (0, len(scores) - len(ranks)), mode="edge")
        candidates += [
            (score, penalty, share, fitted)
            for score, penalty, fitted in zip(scores, penalties, coefficients.T, strict=True)
            if fitted.any()
        ]
    _, penalty, share, fitted = max(candidates, key=lambda candidate: candidate[:2])
    return proportional(sample, fitted, penalty=float(penalty), lasso_share=share)


def weibull_fitter(sample: Sample) -> WeibullAFTFitter:
    time = np.maximum(sample.outcomes.time, SHORTEST_MONTHS)
    frame = pd.DataFrame(sample.x).add_prefix("x").assign(time=time, event=sample.outcomes.event)
    # lifelines adds the penalty to the mean log-likelihood, not to the sum.
    return WeibullAFTFitter(penalizer=RIDGE / len(sample)).fit(frame, "time", "event")


def fit_aft(sample: Sample) -> SavedLearner:
    """H(t) = (t / scale(x))^shape, which is also a proportional-hazards model and saved as one."""
    fitted = weibull_fitter(sample).params_
    shape, log_scale = np.exp(fitted["rho_"]["Intercept"]), fitted["lambda_"]
    slopes = log_scale[[f"x{column}" for column in range(sample.x.shape[1])]].to_numpy()
    hazard = (sample.months / np.exp(log_scale["Intercept"])) ** shape
    arrays = {"months": sample.months, "coefficients": -shape * slopes, "hazard": hazard}
    return SavedLearner("linear", "hazards", arrays)
