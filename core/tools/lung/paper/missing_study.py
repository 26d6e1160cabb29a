"""The paper's missing-data study: the network against four imputers, on the same masks."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ....arrays import Flags, Floats
from ....models.validation import Z_95, Study
from ....network.model import UNKNOWN
from ....parallel.running import run_jobs
from ....survival.discrimination import time_dependent_auc
from ....survival.folds import by_patient, stratified_folds
from ....survival.outcomes import Outcomes
from ...studies import make_study
from ..bedside.settings import Column, NetworkSettings
from .imputers import IMPUTERS
from .network_fit import fit_cox_network

METHODS = ("network", *IMPUTERS)
RESAMPLES = 100
_FIGURES = ("AUC", "Low", "High", "Network's lead", "Lead, low", "Lead, high")


def missing_data_study(
    values: Floats,
    columns: Sequence[Column],
    outcomes: Outcomes,
    settings: NetworkSettings,
    month: float,
    *,
    shares: Sequence[float] = (0.1, 0.2, 0.3, 0.4),
    masks: int = 3,
    folds: int = 5,
    seed: int = 0,
    cores: int = 1,
) -> Study:
    """Cross-validated AUC at `month` with each share of the held-out values hidden at random.

    Values are hidden on top of those already unknown. The imputers' completed rows go through
    the network's own Cox model, so only the handling of unknowns differs. Each AUC is the mean
    over `masks` masks, and the intervals come from resampling patients, paired across methods.
    """
    rng = np.random.default_rng(seed)
    fold = stratified_folds(outcomes, folds, seed)
    # Patients by shares by masks by columns. A larger share hides all that a smaller one does.
    hidden = rng.random((len(values), 1, masks, len(columns))) < np.array(shares)[:, None, None]
    work = [
        partial(
            _held_out_risks, values, columns, outcomes, settings, month, hidden, fold == k, seed
        )
        for k in range(folds)
    ]
    risks = by_patient(fold, run_jobs("Missing-data study", work, cores))

    aucs = _mean_aucs(outcomes, risks, month)
    draws = rng.integers(len(values), size=(RESAMPLES, len(values)))
    resampled = np.array([_mean_aucs(outcomes.take(rows), risks[rows], month) for rows in draws])
    leads = aucs[:, :1] - aucs
    margins = Z_95 * resampled.std(axis=0, ddof=1)
    lead_margins = Z_95 * (resampled[:, :, :1] - resampled).std(axis=0, ddof=1)
    low, high = (aucs - margins).clip(0, 1), (aucs + margins).clip(0, 1)
    table = np.dstack([aucs, low, high, leads, leads - lead_margins, leads + lead_margins])
    rows = [
        {"Hidden (%)": round(100 * share), "Method": method} | dict(zip(_FIGURES, row, strict=True))
        for share, by_method in zip(shares, table.tolist(), strict=True)
        for method, row in zip(METHODS, by_method, strict=True)
    ]
    return make_study("lung", "missing_values", rows, month=month)


def _held_out_risks(
    values: Floats,
    columns: Sequence[Column],
    outcomes: Outcomes,
    settings: NetworkSettings,
    month: float,
    hidden: Flags,
    held_out: Flags,
    seed: int,
) -> Floats:
    """Risks shaped (held-out patients, shares, masks, methods)."""
    seen = outcomes.take(~held_out)
    model = fit_cox_network(values[~held_out], columns, seen, settings, seed).model
    states = model.encode(values)
    masked = np.where(hidden[held_out], UNKNOWN, states[held_out, None, None])
    rows = masked.reshape(-1, len(columns))
    completions = [
        [rows],
        *(fill(states[~held_out], rows, model.network.sizes, seed) for fill in IMPUTERS.values()),
    ]
    survival = [
        np.mean([model.survival(copy, np.array([month]))[:, 0] for copy in copies], axis=0)
        for copies in completions
    ]
    # Equal risks must tie, not be ranked by rounding error.
    risks: Floats = (1 - np.column_stack(survival)).round(8)
    return risks.reshape(*masked.shape[:-1], len(METHODS))


def _mean_aucs(outcomes: Outcomes, risks: Floats, month: float) -> Floats:
    """Shares by methods."""
    aucs = np.apply_along_axis(lambda r: time_dependent_auc(outcomes, r, month).value, 0, risks)
    means: Floats = aucs.mean(axis=1)
    return means
