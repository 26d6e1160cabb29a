"""A validation in words."""

from collections.abc import Sequence

from ...models.card import Card, ScoreOutcome
from ...models.validation import Estimate, ScoreValidation, Validation
from ...patients.spelling import counted

# Events by the horizon or, for a score, patients.
ENOUGH = 100
TOO_FEW = "Too few to judge"
RANKS_WELL, RANKS_MODERATELY = 0.7, 0.6
# Inside these, a figure counts as right even where a large file shows that it is not exactly 1.
RIGHT_RATIO, RIGHT_SLOPE = (0.9, 1.1), (0.8, 1.25)


def _is_off(figure: Estimate, right: tuple[float, float]) -> bool:
    return not (figure.low <= 1 <= figure.high or right[0] <= figure.value <= right[1])


def _points(size: float) -> str:
    return f"{size:.0f} points" if size >= 1.5 else f"{size:.2g} points"


def too_few_events(events: int, horizon: float) -> str:
    if not horizon:
        return f"{TOO_FEW}: follow-up is under a month. Check its unit."
    seen = counted(events, "event")
    return f"{TOO_FEW}: {seen} by {horizon:g} months, and a verdict needs {ENOUGH}."


def _ranking(c_index: Estimate) -> str:
    if c_index.low <= 0.5:
        return "Ranks no better than chance"
    if c_index.value >= RANKS_WELL:
        return "Ranks well"
    return "Ranks moderately" if c_index.value >= RANKS_MODERATELY else "Ranks poorly"


def _spread(slope: Estimate | None) -> list[str]:
    if slope is None or not _is_off(slope, RIGHT_SLOPE):
        return []
    return [f"its figures are too {'extreme' if slope.value < 1 else 'alike'}"]


def of_curves(test: Validation, as_risk: bool) -> str:
    overall, ratio = test.overall, test.observed_over_expected
    assert overall is not None
    gap, at = 100 * (overall.observed.value - overall.predicted), f"{test.horizon_months:g} months"
    measure = "risk" if as_risk else "survival"
    if _is_off(ratio, RIGHT_RATIO):
        way = "over" if (gap > 0) == as_risk else "under"
        level = f"{way}estimates {measure} by {_points(abs(gap))} at {at}"
    elif RIGHT_RATIO[0] <= ratio.value <= RIGHT_RATIO[1]:
        level = f"{measure} at {at} is about right on average"
    else:
        level = f"{measure} at {at} is {_points(abs(gap))} off, which could be chance"
    return "; ".join([_ranking(test.c_index), level, *_spread(test.slope)]) + "."


def _of_score(outcome: ScoreOutcome, test: ScoreValidation) -> str:
    if test.patients < ENOUGH:
        return f"{outcome.label}: {TOO_FEW.lower()} ({test.patients} patients)."
    assert test.bias is not None
    parts = [
        f"explains {100 * test.r2.value:.0f}% of the differences between patients"
        if test.r2.low > 0
        else "does no better than this site's average score",
        f"predicts {_points(abs(test.bias.value))} too {'high' if test.bias.value > 0 else 'low'}"
        if _is_biased(outcome, test.bias)
        else "about right on average",
    ]
    return f"{outcome.label}: {'; '.join([*parts, *_spread(test.slope)])}."


def _is_biased(outcome: ScoreOutcome, bias: Estimate) -> bool:
    """By more than chance, and by a quarter of what patients notice."""
    return bias.low * bias.high > 0 and abs(bias.value) > outcome.important_difference / 4


def advice(card: Card, curves: Validation | None, scores: Sequence[ScoreValidation]) -> str:
    outcomes = {outcome.name: outcome for outcome in card.outcomes}
    if curves and (curves.c_index.low <= 0.5 or curves.c_index.value < RANKS_MODERATELY):
        return "Recalibration cannot mend the ranking. Consider retraining."
    faults: list[object] = [
        (test.bias and _is_biased(outcomes[test.outcome], test.bias)) or _spread(test.slope)
        for test in scores
        if test.patients >= ENOUGH
    ]
    if curves:
        faults = [_is_off(curves.observed_over_expected, RIGHT_RATIO), _spread(curves.slope)]
    return "Recalibrate it before using it for patients like these." if any(faults) else ""


def of_scores(card: Card, tests: Sequence[ScoreValidation], patients: int) -> str:
    if (most := max((test.patients for test in tests), default=patients)) < ENOUGH or not tests:
        cause = "their scores hardly vary" if most >= ENOUGH else f"a verdict needs {ENOUGH}"
        return f"{TOO_FEW}: {most} patients have a score and a prediction, and {cause}."
    outcomes = {outcome.name: outcome for outcome in card.outcomes}
    return " ".join(_of_score(outcomes[test.outcome], test) for test in tests)
