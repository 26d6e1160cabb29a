"""`oncurve train nmcrpc`: the paper's method on a site's own visits."""

from ....models.cohort import Grouping
from ...local_card import describe_local, summarise_local
from ...training import Request, Trained
from .intake import men_to_compare, settings_of
from .method import validate_and_fit


def train(request: Request) -> Trained:
    settings = settings_of(request)
    men, intake = men_to_compare(request)
    fit = validate_and_fit(men, settings, request.cores)
    last = men.months(settings.milestone_months)[-1]
    usual = sorted({*map(float, range(12, int(last) + 1, 12)), settings.milestone_months})
    local = describe_local(request, men.cohort, usual, fit.validation)
    description = local.model_copy(
        update={
            "headline_month": settings.milestone_months,
            "time_origin": local.time_origin.format(months=settings.landmark_months),
        }
    )
    summary = summarise_local(men.cohort, usual[-1], Grouping())
    return Trained(*fit.model(description, request.recipe(), summary), intake)
