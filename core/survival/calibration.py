"""Whether predicted probabilities are right, and whether acting on them would help."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Flags, Floats
from ..models.validation import DecisionCurve, Estimate, GroupCheck
from .discrimination import proportion
from .outcomes import Outcomes, censoring_weights, kaplan_meier

THRESHOLDS = np.arange(2, 100, 2) / 100


def observed_survival(outcomes: Outcomes, horizon: float) -> Estimate:
    observed = kaplan_meier(outcomes, np.array([horizon]))
    return Estimate(value=observed.survival[0], low=observed.low[0], high=observed.high[0])


def brier_score(outcomes: Outcomes, survival: Floats, horizon: float) -> Estimate:
    """Mean squared error of the predicted survival at the horizon, weighted for censoring."""
    errors = censoring_weights(outcomes, horizon) * ((outcomes.time > horizon) - survival) ** 2
    return proportion(float(errors.mean()), (errors - errors.mean()) / len(errors))


def observed_over_expected(outcomes: Outcomes, survival: Floats, horizon: float) -> Estimate:
    """Kaplan-Meier risk over mean predicted risk. Above 1, the model is too hopeful."""
    observed, expected = observed_survival(outcomes, horizon), 1 - survival.mean()
    return Estimate(
        value=(1 - observed.value) / expected,
        low=(1 - observed.high) / expected,
        high=(1 - observed.low) / expected,
    )


def check_groups(
    outcomes: Outcomes, survival: Floats, horizon: float, groups: Mapping[str, Flags]
) -> list[GroupCheck]:
    """Predicted against observed survival, in each group whose fate at the horizon is known."""
    checks = []
    for label, rows in groups.items():
        if label and rows.any():
            observed = observed_survival(outcomes.take(rows), horizon)
            if observed.value == 0 or outcomes.time[rows].max() >= horizon:
                predicted, patients = survival[rows].mean(), int(rows.sum())
                checks.append(
                    GroupCheck(
                        label=label, patients=patients, predicted=predicted, observed=observed
                    )
                )
    return checks


def calibration_curve(outcomes: Outcomes, survival: Floats, horizon: float) -> list[GroupCheck]:
    """Three to ten equal groups by predicted survival, with about 40 events or more in each."""
    size = int(np.clip(outcomes.until(horizon).event.sum() // 40, 3, 10))
    group = np.searchsorted(np.quantile(survival, np.arange(1, size) / size), survival)
    groups = {
        f"Predicted survival, group {index + 1} of {size}": group == index for index in range(size)
    }
    return check_groups(outcomes, survival, horizon, groups)


def decision_curve(
    outcomes: Outcomes, risk: Floats, horizon: float, thresholds: Floats = THRESHOLDS
) -> DecisionCurve:
    """Vickers's net benefit, with the risk among those acted on estimated by Kaplan-Meier."""

    def net_benefit(rows: Flags, odds: Floats) -> Floats:
        if not rows.any():
            return 0 * odds
        event_free = observed_survival(outcomes.take(rows), horizon).value
        return float(rows.mean()) * (1 - event_free - event_free * odds)

    odds = thresholds / (1 - thresholds)
    model = [net_benefit(risk >= cut, cost) for cut, cost in zip(thresholds, odds, strict=True)]
    return DecisionCurve(
        thresholds=thresholds.tolist(),
        model=np.round(model, 7).tolist(),
        everyone=net_benefit(np.ones(len(risk), dtype=bool), odds).round(7).tolist(),
    )
