"""Fit a stratified Cox model with lifelines, and keep what prediction needs."""

import warnings

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter
from lifelines.exceptions import ConvergenceWarning

from ..models.model import Arrays
from ..patients.batch import Patients
from ..patients.inputs import Input
from .cox import CoxStructure
from .design import Design
from .likelihood import PartialLikelihood
from .outcomes import SHORTEST_MONTHS, Outcomes


def fit_cox(
    inputs: list[Input],
    structure: CoxStructure,
    patients: Patients,
    outcomes: Outcomes,
    last_month: int,
) -> Arrays:
    """Fit to complete patients, followed to `last_month` at most.

    A column that is constant, or repeats an earlier one, in these rows gets a coefficient of 0.
    """
    design = Design(inputs, structure.terms).matrix(patients)
    stratum = structure.strata.group_of(patients)
    time = np.maximum(outcomes.time, SHORTEST_MONTHS)
    outcomes = Outcomes(time, outcomes.event).until(last_month)
    kept = np.unique(np.unique(design, axis=1, return_index=True)[1])
    kept = kept[np.ptp(design[:, kept], axis=0) > 0]
    columns = pd.DataFrame(design[:, kept]).add_prefix("x")
    with warnings.catch_warnings():
        # Rare categories trip lifelines' advice on low variance; failure to converge still raises.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted = CoxPHFitter().fit(
            columns.assign(stratum=stratum, time=outcomes.time, event=outcomes.event),
            "time",
            "event",
            strata=["stratum"],
            fit_options={"precision": 1e-10, "r_precision": 1e-14},
        )
    coefficients, covariance = np.zeros(design.shape[1]), np.eye(design.shape[1]) * 1e-12
    coefficients[kept] = fitted.params_
    covariance[np.ix_(kept, kept)] = fitted.variance_matrix_

    months, strata = np.arange(last_month + 1.0), np.arange(structure.strata.size)
    origin = pd.DataFrame(0.0, index=strata, columns=columns.columns).assign(stratum=strata)
    hazard = fitted.predict_cumulative_hazard(origin, months)[strata].to_numpy().T.copy()
    hazard[:, 0] = 0
    baselines = [
        PartialLikelihood(design[rows], outcomes.take(rows), efron=False).baseline(
            coefficients, months
        )
        for rows in stratum == strata[:, None]
    ]
    errors = {name: np.stack([each[name] for each in baselines]) for name in baselines[0]}
    return errors | {"coefficients": coefficients, "covariance": covariance, "hazard": hazard}


def spread_within_months(outcomes: Outcomes, seed: int) -> Outcomes:
    """Place each event at random inside its month, for follow-up rounded up to whole months.

    With hundreds of deaths tied at one time, Breslow's baseline is too hopeful.
    """
    earlier = np.random.default_rng(seed).random(len(outcomes))
    return Outcomes(outcomes.time - earlier * outcomes.event, outcomes.event)
