"""`oncurve train nmcrpc`: the paper's method on a site's own visits."""

from ....models.cohort import Grouping
from ...local_card import describe_local, summarise_local
from ...training import Request, Trained
from ..descriptions import ENDPOINT, NETWORK_LIMITS, NETWORK_METHOD, PAPER
from .intake import men_to_compare, settings_of
from .method import validate_and_fit


def train(request: Request) -> Trained:
    settings = settings_of(request)
    men, intake = men_to_compare(request)
    fit = validate_and_fit(men, settings, request.cores)
    last = men.months(settings.milestone_months)[-1]
    usual = sorted({*map(float, range(12, int(last) + 1, 12)), settings.milestone_months})
    origin = f"the landmark, {settings.landmark_months:g} months after nmCRPC began"
    local = describe_local(
        request,
        men.cohort,
        usual,
        fit.validation,
        NETWORK_METHOD,
        PAPER,
        ENDPOINT,
        origin,
        "metastasis or death",
        "other",
    )
    description = local.model_copy(
        update={
            "headline_month": settings.milestone_months,
            "limits": [local.limits[0], *NETWORK_LIMITS],
        }
    )
    summary = summarise_local(men.cohort, usual[-1], Grouping())
    return Trained(*fit.model(description, request.recipe(), summary), intake)
