"""The ordinary Cox model that each paper's method is compared with."""

import numpy as np

from ..arrays import Floats
from .likelihood import PartialLikelihood
from .outcomes import Outcomes

# For each patient, on standardised columns: lifelines' `penalizer`. It keeps a fit finite where a
# choice's columns sum to one, or one of them has no events.
PENALIZER = 0.01


def plain_cox(
    known: Floats,
    outcomes: Outcomes,
    asked: Floats,
    months: Floats,
    ridge: float | None = None,
    efron: bool = False,
) -> Floats:
    """Survival of the `asked` rows by months, from a fit to the complete rows `known`.

    `ridge` replaces the usual penalty with a normal prior of that precision on each coefficient.
    The baseline is Breslow's or, with `efron`, follows the coefficients' own rule for ties.
    """
    centre, outcomes = known.mean(axis=0), outcomes.until(np.ceil(months[-1]))
    known, asked = known - centre, asked - centre
    usual = PENALIZER * len(known) * np.where(np.ptp(known, axis=0), known.var(axis=0, ddof=1), 1)
    coefficients, _ = PartialLikelihood(known, outcomes).maximise(ridge or usual)
    hazard = PartialLikelihood(known, outcomes, efron).hazard(known @ coefficients, months)
    survival: Floats = np.exp(-np.outer(np.exp(asked @ coefficients), hazard))
    return survival
