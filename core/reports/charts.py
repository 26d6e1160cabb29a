"""A consultation's charts and series as Plotly figures, and their keys."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from ..consultation import words
from ..consultation.sections import Chart, ChartLine, Measurement, Series
from ..consultation.sentences import say
from ..models.card import Card
from .figures import BLUE, GREEN, GREY, ORANGE, PINK, Figure, axis, figure, line, with_hover

# Where a result of 0 is drawn on a log scale.
_LOWEST_DRAWN = 0.01


class Look(NamedTuple):
    # The class of its sample in the key.
    key: str
    colour: str
    dash: str = "solid"
    width: int = 3


_LOOKS = {
    "own": Look("model", BLUE),
    "control": Look("control", GREY),
    "reference": Look("reference", GREY, "dot", 2),
    "unknowns": Look("unknown", BLUE),
    "now": Look("now", GREY),
}
_OPTIONS = (
    Look("second", GREEN, "dot"),
    Look("third", PINK, "dash"),
    Look("fourth", "#7a5cc7", "dashdot"),
)


def _looks(chart: Chart) -> list[tuple[ChartLine, Look]]:
    options = cycle(_OPTIONS)
    return [(each, _LOOKS.get(each.role) or next(options)) for each in chart.lines]


def key_of(chart: Chart) -> list[tuple[str, str]]:
    """The class and label of each entry."""
    entries = []
    for each, look in _looks(chart):
        if each.role == "own" and chart.has_names:
            entries.append(("dot", each.label))
        elif each.role == "own" and each.low:
            entries.append(("own", say("key.with_range", label=each.label)))
        else:
            entries.append((look.key, each.label))
    return entries


def figure_of(card: Card, section: Chart | Series) -> Figure:
    if isinstance(section, Series):
        return _series(card, section)
    return _points(card, section) if section.has_names else _curves(card, section)


def _what_if(x: list[float], name: str) -> Figure:
    """Empty, and marked so that the page can put a frame's curve in it."""
    return line(x, [], name, ORANGE, width=3, dash="dash") | {"meta": "what-if"}


def _area(x: list[float], shaded: ChartLine) -> Figure:
    is_range = shaded.role == "own"
    name, outline = (say("years.range"), 0) if is_range else (shaded.label, 1)
    edge = line(
        [*x, *x[::-1]], [*shaded.high, *shaded.low[::-1]], name, BLUE, width=outline, dash="dot"
    )
    fill = f"rgba(42,132,194,{0.2 if is_range else 0.07})"
    return edge | {"fill": "toself", "fillcolor": fill, "hoverinfo": "skip"}


def _curves(card: Card, chart: Chart) -> Figure:
    x = [float(place) for place in chart.x]
    traces = [_area(x, each) for each in chart.lines if each.low]
    # The patient's own line is drawn last, and so on top.
    for each, look in sorted(_looks(chart), key=lambda pair: pair[0].role == "own"):
        if each.y:
            drawn = line(
                x[: len(each.y)], each.y, each.label, look.colour, width=look.width, dash=look.dash
            )
            traces.append(drawn | {"mode": "lines+markers" if chart.has_dots else "lines"})
    for each in chart.moving:
        code = "key.what_if" if len(chart.moving) == 1 else "key.what_if_of"
        traces.append(_what_if(x, say(code, label=each.label)))
    across = axis(chart.x_title, chart.x_start, x[-1], hoverformat=".1~f")
    across |= {"autorange": True} if chart.has_dots else {}
    across |= {"dtick": chart.x_step} if chart.x_step else {}
    up = axis(chart.y_title, *chart.y_range, ticksuffix=chart.unit)
    return with_hover(figure(card, traces, across, up), chart.decimals)


def _points(card: Card, chart: Chart) -> Figure:
    x, (own, *others) = [float(place) for place in range(len(chart.x))], chart.lines
    reach = {
        "array": np.subtract(own.high, own.y).round(2).tolist(),
        "arrayminus": np.subtract(own.y, own.low).round(2).tolist(),
        "color": BLUE,
    }
    dots = {"mode": "markers", "hovertemplate": "%{y:.0f}<extra></extra>"}
    beside = _what_if([place + 0.18 for place in x], say("key.what_if"))
    traces = [
        line(x, own.y, own.label, BLUE) | dots | {"marker": {"size": 13}, "error_y": reach},
        beside | dots | {"marker": {"size": 12, "symbol": "diamond"}},
    ]
    across, shapes = {"xref": "paper", "x0": 0, "x1": 1, "layer": "below"}, []
    for now in others:
        shade = {"fillcolor": GREY, "opacity": 0.2, "line": {"width": 0}}
        dotted = {"line": {"color": GREY, "dash": "dot"}}
        shapes.append(across | shade | {"type": "rect", "y0": now.low[0], "y1": now.high[0]})
        shapes.append(across | dotted | {"type": "line", "y0": now.y[0], "y1": now.y[0]})
    below = axis(
        "",
        -0.5,
        len(x) - 0.5,
        tickvals=x,
        ticktext=[words.wrapped(str(name), 14) for name in chart.x],
        showgrid=False,
        automargin=True,
        # On a phone, a last label that slants to the right is dropped.
        autotickangles=[0, -30],
        tickfont={"size": 12},
    )
    return figure(card, traces, below, axis(chart.y_title, *chart.y_range), shapes=shapes)


def _series(card: Card, series: Series) -> Figure:
    def trace(results: list[Measurement]) -> Figure:
        heights = [max(float(each.value), _LOWEST_DRAWN) for each in results]
        return line([each.day.isoformat() for each in results], heights, "", BLUE)

    symbols = ["circle" if each.used else "circle-open" for each in series.results]
    dots = {
        "mode": "markers",
        "marker": {"size": 9, "color": BLUE, "symbol": symbols},
        "hovertemplate": "%{x|%e %b %Y}: %{y}<extra></extra>",
    }
    traces = [trace([*series.results]) | dots]
    traces += [trace([*series.trend]) | {"hoverinfo": "skip"}] if series.trend else []
    ticks = [round(step * 10.0**power, 2) for power in range(-2, 5) for step in (1, 2, 5)]
    up = axis(series.y_title, 0, 1, type="log", autorange=True, tickvals=ticks)
    return figure(card, traces, axis("", 0, 1, type="date", autorange=True), up)
