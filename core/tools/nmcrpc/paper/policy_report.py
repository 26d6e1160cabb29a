"""The tables that show whether following the advice would help."""

from typing import Any

import numpy as np

from ....arrays import Flags
from ....models.validation import Estimate, Study, StudyChart
from ..bedside.settings import LandmarkSettings
from ..bedside.treatments import ARM_LABELS
from .landmark import LandmarkCohort
from .policy import NOBODY, PolicyValues

NETWORK, COX, RULE = "Network", "Landmark Cox", "Doubling time of 10 months or less"
_CHANCE_EDGES = [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 1]


def cell(value: float) -> float | None:
    """A figure for a table: rounded, and empty if it could not be estimated."""
    return round(float(value), 4) if np.isfinite(value) else None


def cells(name: str, estimate: Estimate) -> dict[str, float | None]:
    return {name: cell(estimate.value), "Low": cell(estimate.low), "High": cell(estimate.high)}


def studies(
    men: LandmarkCohort,
    values: PolicyValues,
    strangers: dict[str, Flags],
    settings: LandmarkSettings,
) -> list[Study]:
    return [
        _value_study(values, settings),
        _difference_study(values),
        _overlap_study(men, values),
        _chance_study(men, values, strangers),
    ]


def claims_benefit(values: PolicyValues) -> bool:
    return values.difference(NETWORK, NOBODY).low > 0


def _value_study(values: PolicyValues, settings: LandmarkSettings) -> Study:
    return Study(
        title=f"Policy values: event-free at {settings.milestone_months:g} months if all followed",
        note=f"A model advises intensifying for a gain of {100 * settings.smallest_gain:g} points "
        "or more, from a fit that did not see the man. Men whose treatment matched the advice are "
        "weighted by one over their chance of it. Intervals are 95%, from "
        f"{settings.resamples} bootstrap resamples. Reasons for treating that were not recorded "
        "can still bias these figures, and side effects are not counted.",
        rows=[
            {"Policy": name, "Share treated": cell(share), **cells("Value", values.value(name))}
            for name, share in values.share_treated.items()
        ],
        chart=StudyChart(kind="dots", by="Policy", value="Value", low="Low", high="High"),
    )


def _difference_study(values: PolicyValues) -> Study:
    verdict = "shows a benefit" if claims_benefit(values) else "shows no clear benefit"
    return Study(
        title="The network's advice against each other policy",
        note=f"Against treating nobody, the advice {verdict}. A positive difference favours the "
        "network. Advice that spares men with a small gain may rightly trail treating everybody.",
        rows=[
            {"Against": name, **cells("Difference", values.difference(NETWORK, name))}
            for name in values.values
            if name != NETWORK
        ],
    )


def _overlap_study(men: LandmarkCohort, values: PolicyValues) -> Study:
    rows: list[dict[str, Any]] = []
    for arm, own in men.arms.items():
        weights, (low, median, high) = (
            values.weights[own],
            np.quantile(values.chance[own], [0.025, 0.5, 0.975]),
        )
        rows.append(
            {
                "Group": ARM_LABELS[arm],
                "Men": int(own.sum()),
                "Effective men": round(weights.sum() ** 2 / (weights**2).sum()),
                **cells("Median chance", Estimate(value=median, low=low, high=high)),
            }
        )
    return Study(
        title="Overlap: the chance of being intensified",
        note="Low and High hold 95% of the group. Far fewer effective men than men means that a "
        "few heavy weights carry the policy values.",
        rows=rows,
    )


def _chance_study(men: LandmarkCohort, values: PolicyValues, strangers: dict[str, Flags]) -> Study:
    unadvised = int(np.any(list(strangers.values()), axis=0).sum())
    return Study(
        title="Overlap: men by their chance of being intensified",
        note=f"{unadvised:,} men are unlike anyone in one of the groups. They get no "
        "recommendation, and count as staying on ADT alone.",
        rows=[
            {"Group": ARM_LABELS[arm], "Chance up to": edge, "Men": int(count)}
            for arm, own in men.arms.items()
            for edge, count in zip(
                _CHANCE_EDGES[1:], np.histogram(values.chance[own], _CHANCE_EDGES)[0], strict=True
            )
        ],
        chart=StudyChart(kind="lines", by="Chance up to", value="Men", series=["Group"]),
    )
