"""Plotly figures as plain dicts, which cost nothing to build. The colours suit both themes."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from ..arrays import Floats
from ..consultation import words
from ..models.card import Card
from ..models.explanation import Explanation
from ..models.results import Band

Figure = dict[str, Any]

# Blue, orange and grey stay apart under every common colour blindness.
BLUE, ORANGE, GREY, GREEN = "#2a84c2", "#d9730d", "#8a9099", "#009e73"
PINK = "#cc79a7"
_GRID = "rgba(138, 144, 153, 0.22)"


def line(x: Sequence[Any], y: Sequence[Any], name: str, colour: str, **style: Any) -> Figure:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": list(x),
        "y": list(y),
        "name": escape(name),
        "line": {"color": colour, "width": 2} | style,
    }


def axis(title: str, low: float, high: float, **options: Any) -> Figure:
    return {
        "title": {"text": escape(title), "standoff": 8},
        "range": [low, high],
        "fixedrange": True,
        "gridcolor": _GRID,
        "zeroline": False,
    } | options


def slide_caption(*cards: Card) -> dict[str, str]:
    """What a chart that is saved as an image says about its models."""
    captions = (f"{card.title}. {words.provenance(card)}" for card in cards)
    marks = dict.fromkeys(card.restriction for card in cards if card.restriction)
    return {
        "name": f"{cards[0].tool}-{cards[0].name}",
        "mark": ". ".join(marks),
        "source": " ".join(dict.fromkeys(captions)),
    }


def figure(card: Card, traces: list[Figure], x: Figure, y: Figure, **layout: Any) -> Figure:
    mark = {
        "text": card.restriction,
        "xref": "paper",
        "yref": "paper",
        "x": 0.5,
        "y": 0.5,
        "showarrow": False,
        "font": {"size": 17},
        "opacity": 0.55,
    }
    return {
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {"l": 58, "r": 12, "t": 8, "b": 46},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"family": "Source Sans, sans-serif", "size": 14},
            "showlegend": False,
            "dragmode": False,
            "annotations": [mark] if card.restriction else [],
            "meta": slide_caption(card),
        }
        | layout,
    }


def for_chart(values: Floats) -> list[float]:
    """Short, yet such that a hover label rounds as the exact value would.

    To two places, 83.497 would be 83.5, and then 84. It becomes 83.495, the middle of its step.
    """
    hundredths = (values * 100).round(9)
    shortened: list[float] = ((np.floor(hundredths) + np.ceil(hundredths)) / 200).tolist()
    return shortened


def as_percent(probabilities: Floats | Sequence[float]) -> list[float]:
    return for_chart(np.asarray(probabilities) * 100)


def what_if_line(x: Sequence[float], name: str = "What if") -> Figure:
    """Empty, and marked so that the page can put a frame's curve in it."""
    return line(x, [], name, ORANGE, width=3, dash="dash") | {"meta": "what-if"}


def area(
    x: list[float],
    low: Floats,
    high: Floats,
    name: str = "Likely range",
    opacity: float = 0.2,
    outline: float = 0,
) -> Figure:
    edge = line(
        [*x, *x[::-1]],
        as_percent(np.append(high, low[::-1])),
        name,
        BLUE,
        width=outline,
        dash="dot",
    )
    return edge | {
        "fill": "toself",
        "fillcolor": f"rgba(42,132,194,{opacity})",
        "hoverinfo": "skip",
    }


def with_hover(chart: Figure, decimals: int = 0) -> Figure:
    """One label that reads every curve at the pointer."""
    template = {"hovertemplate": f"%{{y:.{decimals}f}}%"}
    label = {"bgcolor": "#ffffff", "font": {"color": "#222222"}}
    return {
        "data": [trace if "hoverinfo" in trace else trace | template for trace in chart["data"]],
        "layout": chart["layout"] | {"hovermode": "x unified", "hoverlabel": label},
    }


def time_axis(card: Card, months: Floats) -> tuple[str, list[float], int]:
    """Its title, the months in its unit, and the step between its ticks."""
    unit, scale, step = ("Years", 12, 1) if card.last_month > 24 else ("Months", 1, 3)
    return f"{unit} after {card.time_origin}", (months / scale).round(3).tolist(), step


def survival_figure(
    card: Card,
    months: Floats,
    band: Band,
    group: str,
    reference: Floats,
    explanation: Explanation | None,
) -> Figure:
    title, x, step = time_axis(card, months)
    assert band.low is not None and band.high is not None
    traces = [area(x, band.low[0], band.high[0])]
    if explanation and (explanation.high > explanation.low + 0.001).any():
        name = "How far the unknowns could move it"
        traces.append(area(x, explanation.low, explanation.high, name, opacity=0.07, outline=1))
    traces += [
        line(
            x[: len(reference)], as_percent(reference), f"{group} in this cohort", GREY, dash="dot"
        ),
        line(x, as_percent(band.values[0]), "This patient", BLUE, width=3),
        what_if_line(x),
    ]
    time = axis(title, 0, x[-1], hoverformat=".1f", dtick=step)
    share = axis(words.alive(card).capitalize(), 0, 101, ticksuffix="%", dtick=20)
    return with_hover(figure(card, traces, time, share))
