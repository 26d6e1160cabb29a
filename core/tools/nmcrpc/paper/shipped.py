"""How each shipped model is built. Neither needs a file of patients."""

from dataclasses import asdict
from pathlib import Path

from ....models.card import Card
from ....models.cohort import Grouping
from ....models.fit import Fit
from ....models.model import Arrays
from ...descriptions import describe
from ...local_card import summarise_local
from ...public_data import shipped_recipe
from ...training import Request
from ..bedside.evidence import calculator
from ..bedside.settings import LandmarkSettings
from ..bedside.trials import KIND
from .intake import prepare_visits
from .method import validate_and_fit
from .simulator import PAPER_MEN, simulate

TRIALS, WTTE_RNN_DEMO = describe("nmcrpc", "trials"), describe("nmcrpc", "wtte-rnn-demo")


def build_trials(_: Path) -> tuple[Card, Arrays]:
    return Fit(KIND, calculator()).model(TRIALS, shipped_recipe(TRIALS.name))


def build_demo(_: Path) -> tuple[Card, Arrays]:
    description, settings = WTTE_RNN_DEMO, LandmarkSettings()
    request = Request(description.tool, description.name, simulate(PAPER_MEN, settings.seed).table)
    men, _intake = prepare_visits(request, settings.landmark_months)
    fit = validate_and_fit(men, settings)
    summary = summarise_local(men.cohort, description.last_month, Grouping())
    recipe = shipped_recipe(description.name, (), settings.seed, asdict(settings))
    return fit.model(description, recipe, summary)


BUILDERS = {TRIALS.name: build_trials, WTTE_RNN_DEMO.name: build_demo}
