"""Every metric at once, for predictions made without sight of these patients."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..models.validation import Validation
from . import calibration, discrimination
from .outcomes import Outcomes


def evaluate(
    title: str,
    outcomes: Outcomes,
    times: Floats,
    survival: Floats,
    horizon: float | None = None,
    groups: Mapping[str, Flags] | None = None,
    thresholds: Floats = calibration.THRESHOLDS,
) -> Validation:
    """Evaluate curves (patients by `times`) at the horizon, by default their last time.

    The horizon moves back until someone is followed beyond it, and is reported. The two C-indices
    count events up to the last of `times`.
    """
    usable = np.flatnonzero((times <= (horizon or times[-1])) & (times < outcomes.time.max()))
    if not len(usable) or not times[usable[-1]]:
        raise InputError("Follow-up ends before the first time that the model predicts.")
    horizon, at_horizon = float(times[usable[-1]]), survival[:, usable[-1]]
    risk, within = 1 - at_horizon, outcomes.until(times[-1])
    return Validation(
        title=title,
        patients=len(outcomes),
        events=int(outcomes.event.sum()),
        horizon_months=horizon,
        c_index=discrimination.harrell_c(within, risk),
        antolini_c=discrimination.antolini_c(within, times, survival),
        auc=discrimination.time_dependent_auc(outcomes, risk, horizon),
        brier=calibration.brier_score(outcomes, at_horizon, horizon),
        observed_over_expected=calibration.observed_over_expected(outcomes, at_horizon, horizon),
        slope=calibration.calibration_slope(outcomes, at_horizon, horizon),
        calibration=calibration.calibration_curve(outcomes, at_horizon, horizon),
        groups=calibration.check_groups(outcomes, at_horizon, horizon, groups or {}),
        roc=discrimination.roc_curve(outcomes, risk, horizon),
        decision=calibration.decision_curve(outcomes, risk, horizon, thresholds),
    )
