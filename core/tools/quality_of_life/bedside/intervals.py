"""80% prediction intervals, from the errors on patients that a network was not fitted to."""

import numpy as np

from ....arrays import Floats
from ....models.card import ScoreOutcome

COVERAGE = 0.8
_NORMAL_QUANTILE = 1.2816
_PATIENTS_IN_A_BAND, _MOST_BANDS = 30, 9


def fit_margins(outcome: ScoreOutcome, predicted: Floats, actual: Floats) -> Floats:
    """Three rows: each band's mean prediction, and its interval's reach below and above that.

    Errors shrink near the top of a scale, so each band of predictions has its own. Where too many
    patients are at an end of the scale to leave a tail there, the other tail takes it all.
    """
    bands = int(np.clip(len(actual) // _PATIENTS_IN_A_BAND, 1, _MOST_BANDS))
    tail, margins = (1 - COVERAGE) / 2, []
    for rows in np.array_split(np.argsort(predicted, kind="stable"), bands):
        at_top = np.mean(actual[rows] >= outcome.maximum) > tail
        at_bottom = np.mean(actual[rows] <= outcome.minimum) > tail
        shares = [tail * (1 + at_top), 1 - tail * (1 + at_bottom)]
        below, above = np.quantile(actual[rows] - predicted[rows], shares, method="weibull")
        below = outcome.minimum - predicted[rows].max() if at_bottom else below
        above = outcome.maximum - predicted[rows].min() if at_top else above
        margins.append([predicted[rows].mean(), max(-below, 0), max(above, 0)])
    return np.array(margins).T


def bounds(outcome: ScoreOutcome, margins: Floats, predicted: Floats, doubt: Floats) -> Floats:
    """Lows and highs. `doubt` is the standard deviation that unknown inputs add."""
    below, above = (
        np.hypot(np.interp(predicted, margins[0], reach), _NORMAL_QUANTILE * doubt)
        for reach in margins[1:]
    )
    ends: Floats = np.clip([predicted - below, predicted + above], outcome.minimum, outcome.maximum)
    return ends
