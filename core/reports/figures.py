"""Plotly figures as plain dicts, which cost nothing to build. The colours suit both themes."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.card import Card
from ..models.explanation import Explanation
from ..models.results import Band

Figure = dict[str, Any]

# Blue, orange and grey stay apart under every common colour blindness.
BLUE, ORANGE, GREY, GREEN = "#2a84c2", "#d9730d", "#8a9099", "#009e73"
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
        }
        | layout,
    }


def as_percent(probabilities: Floats | Sequence[float]) -> list[float]:
    rounded: list[float] = (np.asarray(probabilities) * 100).round(2).tolist()
    return rounded


def survival_figure(
    card: Card, months: Floats, band: Band, reference: Floats, explanation: Explanation | None
) -> Figure:
    """The last trace is empty: the page puts the what-if curve there."""
    in_years = card.last_month > 24
    unit = "Years" if in_years else "Months"
    scale = 12 if in_years else 1
    x = (months / scale).round(3).tolist()

    def area(low: Floats, high: Floats, opacity: float, outline: float) -> Figure:
        edge = as_percent(np.append(high, low[::-1]))
        shading = {
            "fill": "toself",
            "fillcolor": f"rgba(42,132,194,{opacity})",
            "hoverinfo": "skip",
        }
        return line([*x, *x[::-1]], edge, "", BLUE, width=outline, dash="dot") | shading

    assert band.low is not None and band.high is not None
    areas = [area(band.low[0], band.high[0], 0.2, 0)]
    if explanation and (explanation.high > explanation.low + 0.001).any():
        areas.append(area(explanation.low, explanation.high, 0.07, 1))
    curves = [
        line(x[: len(reference)], as_percent(reference), "Reference group", GREY, dash="dot"),
        line(x, as_percent(band.values[0]), "This patient", BLUE, width=3),
        line(x, [], "What if", ORANGE, width=3, dash="dash"),
    ]
    ticks = {"dtick": 1} if in_years else {"dtick": 3}
    return figure(
        card,
        [
            *areas,
            *(curve | {"hovertemplate": "%{y:.0f}%"} for curve in curves),
        ],
        axis(
            f"{unit} after {card.time_origin}",
            0,
            card.last_month / scale,
            hoverformat=".1f",
            **ticks,
        ),
        axis("Alive", 0, 101, ticksuffix="%", dtick=20),
        hovermode="x unified",
        hoverlabel={"bgcolor": "#ffffff", "font": {"color": "#222222"}},
    )
