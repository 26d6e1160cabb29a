"""A model's measured performance, as its card stores it."""

from ..record import Record


class Estimate(Record):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


class GroupCheck(Record):
    """Mean predicted survival in a group, beside its Kaplan-Meier estimate."""

    label: str
    patients: int
    predicted: float
    observed: Estimate


class DecisionCurve(Record):
    """Net benefit of acting on a predicted risk at or above each threshold."""

    thresholds: list[float]
    model: list[float]
    everyone: list[float]


class RocCurve(Record):
    false_positive: list[float]
    true_positive: list[float]


class Validation(Record):
    title: str
    patients: int
    events: int
    horizon_months: float
    c_index: Estimate
    antolini_c: Estimate
    auc: Estimate
    brier: Estimate
    observed_over_expected: Estimate
    calibration: list[GroupCheck]
    groups: list[GroupCheck] = []
    roc: RocCurve
    decision: DecisionCurve
    # The same patients under another model, drawn beside the first validation's curves.
    is_comparator: bool = False
