"""The paper's five ways to select features. Each returns columns in their original order."""

from collections.abc import Callable

import numpy as np
from scipy.stats import norm

from ....arrays import Floats, Integers
from ....survival.discrimination import harrell_c
from ....survival.learners.linear import cox_coefficients, fit_coxnet
from ....survival.learners.sample import Sample

# Both as in the paper.
SIGNIFICANCE, FEATURES_KEPT = 0.001, 10
# Keeps one uncorrelated feature with no signal from having an endless quotient.
_LEAST_REDUNDANCY = 0.1


def _everything(sample: Sample) -> Integers:
    return np.arange(sample.x.shape[1])


def wald_p_values(sample: Sample) -> Floats:
    """Each feature's p-value in a Cox model of its own."""
    fits = [cox_coefficients(column[:, None], sample.outcomes) for column in sample.x.T]
    z = [coefficient.item() / np.sqrt(variance.item()) for coefficient, variance in fits]
    p_values: Floats = 2 * norm.sf(np.abs(z))
    return p_values


def _univariate(sample: Sample) -> Integers:
    """The significant features or, as a learner needs one, the nearest to it."""
    p_values = wald_p_values(sample)
    return np.union1d(np.flatnonzero(p_values < SIGNIFICANCE), [p_values.argmin()])


def _recursive_elimination(sample: Sample) -> Integers:
    """Refit a Cox model, each time without the feature whose coefficient was smallest."""
    kept = _everything(sample)
    while len(kept) > FEATURES_KEPT:
        coefficients, _ = cox_coefficients(sample.x[:, kept], sample.outcomes)
        kept = np.delete(kept, np.abs(coefficients).argmin())
    return kept


def _mrmr(sample: Sample) -> Integers:
    """Add features by relevance (the C-index's distance from 0.5) over redundancy.

    Redundancy is the mean absolute correlation with the features already chosen.
    """
    if sample.x.shape[1] <= FEATURES_KEPT:
        return _everything(sample)
    relevance = np.array([abs(harrell_c(sample.outcomes, x).value - 0.5) for x in sample.x.T])
    correlation = np.abs(np.corrcoef(sample.x, rowvar=False))
    kept = [int(relevance.argmax())]
    while len(kept) < FEATURES_KEPT:
        quotient = relevance / np.maximum(correlation[kept].mean(axis=0), _LEAST_REDUNDANCY)
        quotient[kept] = -np.inf
        kept.append(int(quotient.argmax()))
    return np.sort(kept)


def _elastic_net(sample: Sample) -> Integers:
    return np.flatnonzero(fit_coxnet(sample).arrays["coefficients"])


SELECTIONS: dict[str, Callable[[Sample], Integers]] = {
    "none": _everything,
    "univariate": _univariate,
    "rfe": _recursive_elimination,
    "mrmr": _mrmr,
    "elastic-net": _elastic_net,
}
