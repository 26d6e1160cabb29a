"""The quality-of-life charts: recovery after surgery, and one score under each treatment."""

from collections.abc import Mapping, Sequence

from ...consultation import words
from ...models.card import Card
from ...tools.quality_of_life.bedside.evidence import Share
from ...tools.quality_of_life.bedside.outlook import Outlook
from ..figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Figure,
    axis,
    figure,
    for_chart,
    line,
    what_if_line,
    with_hover,
)

_RECOVERY_STYLES = ((BLUE, "solid"), (GREEN, "dot"), (ORANGE, "dash"))


def recovery_figure(card: Card, curves: Mapping[str, Sequence[Share]]) -> Figure:
    traces = [
        line(
            [s.month for s in shares], [s.percent for s in shares], name, colour, dash=dash, width=3
        )
        | {"mode": "lines+markers"}
        for (name, shares), (colour, dash) in zip(curves.items(), _RECOVERY_STYLES, strict=True)
    ]
    months = sorted({share.month for shares in curves.values() for share in shares})
    time = axis("Months after surgery", -0.4, months[-1] + 0.4, tickvals=months)
    return with_hover(figure(card, traces, time, axis("Men", 0, 104, ticksuffix="%", dtick=25)))


def arms_figure(outlook: Outlook, names: Mapping[int, str]) -> Figure:
    """`names` labels the rows of `outlook.arms` that are drawn."""
    outcome, band, rows, at = outlook.outcome, outlook.arms, list(names), outlook.at
    assert band.low is not None and band.high is not None
    x, scores = list(range(len(rows))), band.values[rows, at]
    reach = {
        "array": (band.high[rows, at] - scores).round(2).tolist(),
        "arrayminus": (scores - band.low[rows, at]).round(2).tolist(),
        "color": BLUE,
    }
    dots = {"mode": "markers", "hovertemplate": "%{y:.0f}<extra></extra>"}
    traces = [
        line(x, for_chart(scores), "Expected, with the range of 8 in 10", BLUE)
        | dots
        | {"marker": {"size": 13}, "error_y": reach},
        what_if_line([place + 0.18 for place in x])
        | dots
        | {"marker": {"size": 12, "symbol": "diamond"}},
    ]
    shapes = []
    if (now := outlook.baseline(outcome)) is not None:
        across = {"xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
        mid = outcome.important_difference
        shapes = [
            across
            | {
                "type": "rect",
                "y0": max(now - mid, outcome.minimum),
                "y1": min(now + mid, outcome.maximum),
                "fillcolor": GREY,
                "opacity": 0.2,
                "line": {"width": 0},
            },
            across | {"type": "line", "y0": now, "y1": now, "line": {"color": GREY, "dash": "dot"}},
        ]
    ticks = [words.wrapped(name, 14) for name in names.values()]
    below = axis(
        "",
        -0.5,
        len(x) - 0.5,
        tickvals=x,
        ticktext=ticks,
        showgrid=False,
        automargin=True,
        # On a phone, a last label that slants to the right is dropped.
        autotickangles=[0, -30],
        tickfont={"size": 12},
    )
    pad = (outcome.maximum - outcome.minimum) / 30
    title = f"Score (higher is {'better' if outcome.higher_is_better else 'worse'})"
    side = axis(title, outcome.minimum - pad, outcome.maximum + pad)
    return figure(outlook.card, traces, below, side, shapes=shapes)
