"""`oncurve train nmcrpc`: the paper's method on a site's own visits."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ...models.cohort import Grouping
from ..training import Request, Trained, describe_local, summarise_local
from .descriptions import ENDPOINT, NETWORK_LIMITS, NETWORK_METHOD, PAPER
from .history import TREATMENT
from .inputs import SCREENING
from .intake import KNOWN_INPUTS as KNOWN_INPUTS
from .intake import take_in_visits
from .method import validate_and_fit
from .settings import Settings
from .treatments import ARMS


def train(request: Request) -> Trained:
    settings = _settings(request.options, request.seed)
    order = request.options.get("date_order", "detect")
    men, intake = take_in_visits(
        request, settings.landmark_months, None if order == "detect" else order
    )
    if absent := [arm for arm in ARMS if arm not in men.arms]:
        raise InputError(
            f"{TREATMENT}: no man's is {absent[0]} at the landmark, so there is nothing to compare."
        )
    fit = validate_and_fit(men, settings, request.cores)
    last = men.months(settings.milestone_months)[-1]
    usual = sorted({*map(float, range(12, int(last) + 1, 12)), settings.milestone_months})
    local = describe_local(request, men.cohort, usual, fit.validation, NETWORK_METHOD, PAPER)
    own = {field.name for field in local.inputs}
    description = local.model_copy(
        update={
            "inputs": [*local.inputs, *(field for field in SCREENING if field.name not in own)],
            "endpoint": local.endpoint if request.coding.event_column else ENDPOINT,
            "time_origin": f"the landmark, {settings.landmark_months:g} months after nmCRPC began",
            "headline_month": settings.milestone_months,
            "limits": [local.limits[0], *NETWORK_LIMITS],
        }
    )
    summary = summarise_local(men.cohort, usual[-1], Grouping())
    return Trained(fit.card(description, summary, request.recipe()), fit.arrays, intake)


def _settings(options: Mapping[str, Any], seed: int) -> Settings:
    usual = Settings()
    return Settings(
        landmark_months=options.get("landmark", usual.landmark_months),
        milestone_months=options.get("milestone", usual.milestone_months),
        smallest_gain=options.get("smallest_gain", 100 * usual.smallest_gain) / 100,
        folds=options.get("folds", usual.folds),
        importance_folds=options.get("importance_folds", usual.importance_folds),
        hidden_units=options.get("hidden_units", usual.hidden_units),
        seed=seed,
    )
