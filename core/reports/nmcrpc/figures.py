"""The nmCRPC page's charts: both arms, the PSA history, and the prediction visit by visit."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from ...arrays import Floats
from ...models.card import Card
from ...models.results import Curves
from ...patients.dates import as_date
from ...tools.nmcrpc.bedside.doubling import DoublingTime
from ...tools.nmcrpc.bedside.history import Histories
from ...tools.nmcrpc.bedside.treatments import ADT, INTENSIFIED
from ..figures import (
    BLUE,
    GREY,
    Figure,
    area,
    as_percent,
    axis,
    figure,
    line,
    what_if_line,
    with_hover,
)

_FREE = "Alive without metastasis"
# Where a result of 0 is drawn on the log scale.
_LOWEST_DRAWN = 0.01


@dataclass(frozen=True)
class Visit:
    date: date
    psa: float
    undetectable: bool
    used: bool


def psa_visits(histories: Histories, doubling: DoublingTime) -> list[Visit]:
    results = zip(histories.day, histories.psa, histories.undetectable, strict=True)
    return [
        Visit(as_date(day), float(psa), bool(low), bool(day in doubling.days and not low))
        for day, psa, low in results
        if not np.isnan(psa)
    ]


def _arm_lines(
    x: list[float], curves: Curves, row: int | slice, column: int | slice
) -> list[Figure]:
    return [
        line(x, as_percent(curves.arms[arm].values[row, column]), name, colour, width=3)
        for arm, name, colour in ((ADT, "ADT alone", GREY), (INTENSIFIED, "Intensified", BLUE))
    ]


def arms_figure(card: Card, curves: Curves) -> Figure:
    x, band = curves.months.tolist(), curves.arms[INTENSIFIED]
    traces = [
        *(
            [area(x, band.low[0], band.high[0])]
            if band.low is not None and band.high is not None
            else []
        ),
        *_arm_lines(x, curves, 0, slice(None)),
        *(what_if_line(x, f"What if, {arm}") for arm in ("ADT alone", "intensified")),
    ]
    months = axis("Months from the decision", 0, x[-1], dtick=6 if x[-1] <= 36 else 12)
    return with_hover(figure(card, traces, months, axis(_FREE, 0, 101, ticksuffix="%", dtick=20)))


def psa_figure(card: Card, visits: list[Visit], doubling: DoublingTime) -> Figure:
    dates = [visit.date.isoformat() for visit in visits]
    results = line(dates, [max(visit.psa, _LOWEST_DRAWN) for visit in visits], "PSA", BLUE) | {
        "mode": "markers",
        "marker": {
            "size": 9,
            "color": BLUE,
            "symbol": ["circle" if v.used else "circle-open" for v in visits],
        },
        "hovertemplate": "%{x|%e %b %Y}: %{y}<extra></extra>",
    }
    traces = [results]
    if doubling.months:
        ends = doubling.days[[0, -1]]
        fitted = line(
            [as_date(day).isoformat() for day in ends], doubling.fitted(ends).tolist(), "", BLUE
        )
        traces.append(fitted | {"hoverinfo": "skip"})
    ticks = [round(step * 10.0**power, 2) for power in range(-2, 5) for step in (1, 2, 5)]
    psa = axis("PSA (ng/mL)", 0, 1, type="log", autorange=True, tickvals=ticks)
    return figure(card, traces, axis("", 0, 1, type="date", autorange=True), psa)


def visits_figure(card: Card, months_before: Floats, curves: Curves) -> Figure:
    """`curves` has a row for each visit, and one time."""
    x = (-np.abs(months_before)).round(1).tolist()
    traces = [trace | {"mode": "lines+markers"} for trace in _arm_lines(x, curves, slice(None), 0)]
    months = axis("Months from the latest visit", 0, 1, autorange=True)
    return with_hover(
        figure(card, traces, months, axis("Free of metastasis", 0, 101, ticksuffix="%"))
    )
