"""The published figures in `evidence/`. Those that could not be verified are left out."""

from dataclasses import dataclass
from functools import cache

from ....models.card import Event
from ....models.treatment import Harm
from ....models.validation import Estimate
from ...evidence import Citation, Cited, citations, read_evidence
from ...treatments import read_harms
from .trials import Factor, TrialStructure

_TOOL = "nmcrpc"
LOWEST_TRIAL_PSA = 2
CASTRATE_NG_DL = 50


class OverallSurvival(Cited):
    study: str
    drug: str
    measure: str
    value: float
    placebo: float


class HazardRatio(Cited):
    """Of a drug against placebo, with its 95% interval where that is available."""

    study: str
    drug: str
    event: Event
    value: float
    low: float | None = None
    high: float | None = None


class SlowRise(Cited):
    """The time to metastasis, in a band of doubling times."""

    from_doubling_months: float
    median_months: float


class Parameter(Cited):
    name: str
    value: float
    low: float | None = None
    high: float | None = None
    note: str = ""


class RiskFactor(Cited, Factor):
    note: str = ""


@dataclass(frozen=True)
class TrialEvidence:
    sources: dict[str, Citation]
    harms: list[Harm]
    overall_survival: list[OverallSurvival]
    hazard_ratios: list[HazardRatio]
    slow_rise: list[SlowRise]


@cache
def trial_evidence() -> TrialEvidence:
    return TrialEvidence(
        citations(_TOOL),
        read_harms(_TOOL),
        read_evidence(_TOOL, "overall_survival", OverallSurvival),
        read_evidence(_TOOL, "hazard_ratios", HazardRatio),
        read_evidence(_TOOL, "slow_rise", SlowRise),
    )


def calculator() -> TrialStructure:
    given = {row.name: row for row in read_evidence(_TOOL, "calculator", Parameter)}
    factors = read_evidence(_TOOL, "risk_factors", RiskFactor)
    return TrialStructure(
        shape=given["shape"].value,
        placebo_median_months=given["placebo_median_months"].value,
        hazard_ratio=Estimate(**given["hazard_ratio"].model_dump(include={"value", "low", "high"})),
        factors=[Factor(**row.model_dump(exclude={"source", "note"})) for row in factors],
    )
