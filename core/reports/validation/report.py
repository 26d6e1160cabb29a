"""A validation, or a recalibration's before and after: for the page, as a file, and as text."""

from datetime import date
from importlib.metadata import version
from typing import Any

import numpy as np
from markupsafe import Markup

from ...models.validation import ScoreValidation, Validation
from ...workflows.eligibility import rules_of
from ...workflows.files.dataset import Dataset
from ...workflows.validation import verdict
from ...workflows.validation.cohort import what_was_read
from ...workflows.validation.recalibrate import FOLDS
from ...workflows.validation.validated import Validated
from ..about import standalone
from ..templating import render
from . import tables
from .figures import curve_figures, score_figure


def _shown(validated: Validated, before: Validated | None) -> dict[str, Any]:
    sides = {"Before": before, "After": validated} if before else {"": validated}
    curves: dict[str, Validation] = {
        side: each.curves.model_copy(update={"title": side or each.card.name})
        for side, each in sides.items()
        if each.curves
    }
    scores: dict[str, list[ScoreValidation]] = {side: each.scores for side, each in sides.items()}
    return {
        "card": validated.card,
        "validated": validated,
        "before": before,
        "curves": curves,
        "scores": scores,
        "tables": tables,
        "measure": "risk" if rules_of(validated.card).death_competes else "survival",
        "labels": {outcome.name: outcome.label for outcome in validated.card.outcomes},
    }


def _figures(shown: dict[str, Any]) -> dict[str, Any]:
    """The latest side comes first, and so is blue."""
    card = shown["card"]
    figures = curve_figures(card, list(shown["curves"].values())[::-1])
    for place, tests in enumerate(zip(*shown["scores"].values(), strict=True)):
        if tests[-1].calibration:
            figures[f"score-{place}"] = score_figure(card, tests[::-1])
    return figures


def verdict_panel(validated: Validated, before: Validated | None = None) -> dict[str, Any]:
    """With `before`, `validated` is the cross-fitted recalibration of that model."""
    return {"html": render("validated/head.html", **_shown(validated, before)), "figures": {}}


def validation_panel(validated: Validated, before: Validated | None = None) -> dict[str, Any]:
    shown = _shown(validated, before)
    return {"html": render("validated/panel.html", **shown), "figures": _figures(shown)}


def validation_text(validated: Validated, before: Validated | None = None) -> str:
    return render("validated/summary.txt", **_shown(validated, before))


def validation_html(validated: Validated, before: Validated | None, result: object) -> str:
    """For a notebook. `result` has the `warnings`, `notes` and `rejected` rows to show."""
    return render("library/validation.html", **_shown(validated, before), result=result)


def validation_report(
    validated: Validated, dataset: Dataset, before: Validated | None = None
) -> str:
    """One HTML file that needs no network, and holds no patient's row."""
    shown, outcomes = _shown(validated, before), validated.cohort.outcomes
    body = render(
        "validated/tripod.html",
        **shown,
        dataset=dataset,
        reading=what_was_read(validated.card, dataset, validated.cohort),
        tested=(before or validated).card,
        events=int(outcomes.event.sum()),
        deaths=int((outcomes.ended & ~outcomes.event).sum()),
        censored=int((~outcomes.ended & (outcomes.time < (validated.horizon or 0))).sum()),
        median_months=float(np.median(outcomes.time)),
        today=date.today().isoformat(),
        software=version("oncurve"),
        folds=FOLDS,
        rules=verdict,
    )
    title = f"{'Recalibration' if before else 'Validation'} of {(before or validated).card.name}"
    return standalone(title, Markup(body), _figures(shown))
