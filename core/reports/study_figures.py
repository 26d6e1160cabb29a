"""The chart of a study's table."""

from collections import defaultdict
from html import escape
from itertools import cycle
from typing import Any

from ..models.card import Card
from ..models.validation import Study, StudyChart
from .figures import BLUE, GREEN, GREY, ORANGE, Figure, axis, figure, line

_STYLES = tuple(
    zip(
        (BLUE, ORANGE, GREEN, "#cc79a7", GREY, "#56b4e9"),
        ("circle", "square", "diamond", "x", "triangle-up", "star"),
        strict=True,
    )
)


def study_figure(card: Card, study: Study, chart: StudyChart) -> Figure:
    series: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in study.rows:
        if row[chart.value] is not None:
            series[", ".join(str(row[column]) for column in chart.series)].append(row)
    as_dots = chart.kind == "dots"
    traces = []
    for (name, rows), (colour, symbol) in zip(series.items(), cycle(_STYLES)):
        by = [escape(row[chart.by]) if as_dots else row[chart.by] for row in rows]
        values = [row[chart.value] for row in rows]
        trace = line(values, by, name, colour) if as_dots else line(by, values, name, colour)
        trace |= {"mode": "markers" if as_dots else "lines+markers"}
        trace |= {"marker": {"color": colour, "symbol": symbol, "size": 9}}
        if chart.low and chart.high:
            trace["error_x" if as_dots else "error_y"] = {
                "array": [row[chart.high] - row[chart.value] for row in rows],
                "arrayminus": [row[chart.value] - row[chart.low] for row in rows],
                "thickness": 1,
            }
        traces.append(trace)
    free = {"autorange": True, "automargin": True}
    measure = axis(chart.value, 0, 1, **free)
    legend = {
        "showlegend": len(traces) > 1,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
    }
    if not as_dots:
        ticks = sorted({x for trace in traces for x in trace["x"]})
        return figure(
            card,
            traces,
            axis(chart.by, 0, 1, tickvals=ticks, **free),
            measure,
            height=340,
            **legend,
        )
    height = 130 + 26 * len({row[chart.by] for row in study.rows})
    names = axis("", 0, 1, type="category", automargin=True, autorange="reversed")
    if len(traces) > 1 and chart.low and chart.high:
        # Side by side, or one interval would hide another. Plotly would then range from zero.
        traces = [trace | {"orientation": "h", "offsetgroup": trace["name"]} for trace in traces]
        ends = [
            row[end] for rows in series.values() for row in rows for end in (chart.low, chart.high)
        ]
        room = (max(ends) - min(ends)) / 20
        measure = axis(chart.value, min(ends) - room, max(ends) + room, automargin=True)
        legend |= {"scattermode": "group", "scattergap": 0.3}
    return figure(card, traces, measure, names, height=height, **legend)
