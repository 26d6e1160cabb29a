"""Plotly figures as plain dicts, which cost nothing to build. The colours suit both themes."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.card import Card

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
        "text": "Demonstration, not for patient care",
        "xref": "paper",
        "yref": "paper",
        "x": 0.5,
        "y": 0.04,
        "showarrow": False,
        "font": {"size": 15},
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
            "annotations": [mark] if card.basis == "simulated" else [],
        }
        | layout,
    }


def as_percent(probabilities: Floats | Sequence[float]) -> list[float]:
    rounded: list[float] = (np.asarray(probabilities) * 100).round(2).tolist()
    return rounded


def survival_figure(
    card: Card, months: Floats, survival: Floats, low: Floats, high: Floats, reference: Floats
) -> Figure:
    """The last trace is empty: the page puts the what-if curve there."""
    in_years = card.last_month >= 24
    unit = "Years" if in_years else "Months"
    scale = 12 if in_years else 1
    x = (months / scale).round(3).tolist()
    band = line([*x, *x[::-1]], as_percent(np.append(high, low[::-1])), "", BLUE, width=0)
    curves = [
        line(x[: len(reference)], as_percent(reference), "Reference group", GREY, dash="dot"),
        line(x, as_percent(survival), "This patient", BLUE, width=3),
        line(x, [], "What if", ORANGE, width=3, dash="dash"),
    ]
    ticks = {"dtick": 1} if in_years else {}
    return figure(
        card,
        [
            band | {"fill": "toself", "fillcolor": "rgba(42,132,194,0.2)", "hoverinfo": "skip"},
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
