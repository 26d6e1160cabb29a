"""The univariate Cox filter: a test of each variable by itself."""

import numpy as np
from scipy.stats import chi2

from ..arrays import Floats, Integers
from .likelihood import PartialLikelihood
from .outcomes import Outcomes

# Too slight to alter a test, but enough for a category without deaths to converge.
RIDGE = 1e-6


def univariate_p_values(design: Floats, variable: Integers, outcomes: Outcomes) -> Floats:
    """The likelihood-ratio p-value of each variable alone, among the rows where it is not NaN.

    `variable[j]` numbers the variable that owns column `j`, so that a category's indicators are
    tested together. A variable that does not vary, or is known for no death, gets 1.
    """
    p_values = np.ones(variable.max(initial=-1) + 1)
    for index in np.unique(variable):
        columns = design[:, variable == index]
        known = np.flatnonzero(~np.isnan(columns).any(axis=1))
        if not outcomes.event[known].any() or not np.ptp(columns[known], axis=0).any():
            continue
        centred = columns[known] - columns[known].mean(axis=0)
        likelihood = PartialLikelihood(centred, outcomes.take(known))
        best = likelihood.maximise(RIDGE)[0]
        statistic = 2 * (likelihood.value(best) - likelihood.value(np.zeros_like(best)))
        p_values[index] = chi2.sf(statistic, np.linalg.matrix_rank(centred))
    return p_values
