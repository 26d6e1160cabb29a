"""Calibration, ROC and decision curves, for any model's validation."""

from collections.abc import Sequence

from ..models.card import Card
from ..models.validation import Validation
from .figures import BLUE, GREY, ORANGE, Figure, as_percent, axis, figure, line

_DIAGONAL = line([0, 100], [0, 100], "", GREY, dash="dot") | {"hoverinfo": "skip"}
_COLOURS = (BLUE, ORANGE)


def _percent_axis(title: str) -> Figure:
    return axis(title, 0, 101, ticksuffix="%", dtick=20)


def calibration_figure(card: Card, validations: Sequence[Validation]) -> Figure:
    traces = [_DIAGONAL]
    for validation, colour in zip(validations, _COLOURS, strict=False):
        observed = [group.observed for group in validation.calibration]
        predicted = as_percent([group.predicted for group in validation.calibration])
        points = line(predicted, as_percent([o.value for o in observed]), validation.title, colour)
        whiskers = {
            "array": as_percent([o.high - o.value for o in observed]),
            "arrayminus": as_percent([o.value - o.low for o in observed]),
            "thickness": 1,
        }
        hover = "predicted %{x:.0f}%, observed %{y:.0f}%<extra></extra>"
        traces.append(
            points | {"mode": "lines+markers", "error_y": whiskers, "hovertemplate": hover}
        )
    return figure(
        card, traces, _percent_axis("Predicted event-free"), _percent_axis("Observed event-free")
    )


def roc_figure(card: Card, validations: Sequence[Validation]) -> Figure:
    traces = [
        line(as_percent(v.roc.false_positive), as_percent(v.roc.true_positive), v.title, colour)
        for v, colour in zip(validations, _COLOURS, strict=False)
    ]
    x, y = _percent_axis("Event-free patients flagged"), _percent_axis("Events flagged")
    return figure(card, [_DIAGONAL, *traces], x, y)


def decision_figure(card: Card, validations: Sequence[Validation]) -> Figure:
    first = validations[0].decision
    x = as_percent(first.thresholds)
    traces = [
        line(x, first.everyone, "Act for everyone", GREY, dash="dot"),
        line([0, 100], [0, 0], "Act for no one", GREY, width=1),
        *(
            line(x, v.decision.model, v.title, colour)
            for v, colour in zip(validations, _COLOURS, strict=False)
        ),
    ]
    top = max(0.05, *first.model, *first.everyone) * 1.1
    return figure(
        card, traces, _percent_axis("Risk at which to act"), axis("Net benefit", -top / 8, top)
    )
