"""How each shipped model is built. Neither needs a file of patients."""

from dataclasses import asdict
from pathlib import Path

from ...models.card import Card, Recipe
from ...models.cohort import CohortSummary, Grouping, Spread
from ...models.model import Arrays
from ..training import Request, summarise_local
from .descriptions import TRIALS, WTTE_RNN_DEMO
from .evidence import CALCULATOR, TRIAL_MEN
from .intake import take_in_visits
from .method import validate_and_fit
from .settings import Settings
from .simulator import PAPER_MEN, simulate


def _command(name: str) -> str:
    return f"oncurve rebuild DATA --model {name}"


def build_trials(_: Path) -> tuple[Card, Arrays]:
    optional = {field.name for field in TRIALS.inputs if field.optional}
    unknowns = {
        factor.of: Spread(
            values=[factor.cut, factor.cut + 1], shares=[factor.share, round(1 - factor.share, 2)]
        )
        for factor in CALCULATOR.factors
        if factor.of in optional
    }
    # There are no patient rows to count events in or to draw reference curves from.
    everyone = Grouping()
    summary = CohortSummary(
        patients=TRIAL_MEN,
        events=0,
        spread_by=everyone,
        spreads=[unknowns],
        reference_by=everyone,
        references=[],
        similar_by=everyone,
        similar=[TRIAL_MEN],
    )
    card = Card(
        **dict(TRIALS),
        kind="trial-calculator",
        structure=CALCULATOR.model_dump(),
        cohort=summary,
        validation=[],
        recipe=Recipe(command=_command(TRIALS.name), seed=0),
    )
    return card, {}


def build_demo(_: Path) -> tuple[Card, Arrays]:
    description, settings = WTTE_RNN_DEMO, Settings()
    request = Request(description.tool, description.name, simulate(PAPER_MEN, settings.seed).table)
    men, _intake = take_in_visits(request, settings.landmark_months)
    fit = validate_and_fit(men, settings)
    summary = summarise_local(men.cohort, description.last_month, Grouping())
    recipe = Recipe(
        command=_command(description.name), seed=settings.seed, settings=asdict(settings)
    )
    return fit.card(description, summary, recipe), fit.arrays


BUILDERS = {TRIALS.name: build_trials, WTTE_RNN_DEMO.name: build_demo}
