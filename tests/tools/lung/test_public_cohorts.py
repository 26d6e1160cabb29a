from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from core.survival.calibration import observed_over_expected
from core.survival.discrimination import time_dependent_auc
from core.survival.folds import stratified_folds
from core.survival.outcomes import Outcomes
from core.tools.lung import one_patient
from core.tools.lung.cohorts import advanced, resected
from core.tools.lung.network_fit import fit_cox_network

THREE_YEARS = np.array([36.0])


def fit(cohort, rows):
    data = cohort.values[rows], cohort.columns, cohort.time[rows], cohort.event[rows]
    return fit_cox_network(*data, replace(cohort.settings, bootstraps=10)).model


def patient(model, **known):
    return np.array([known.get(name, np.nan) for name in model.network.names], dtype=float)


@pytest.fixture(scope="module")
def model(shared_data):
    return fit(resected(shared_data), slice(None))


@pytest.mark.parametrize(
    ("load", "patients", "month", "target"), [(resected, 2094, 36, 0.685), (advanced, 908, 6, 0.68)]
)
def test_cross_validated_accuracy(shared_data, load, patients, month, target):
    cohort = load(shared_data)
    outcomes, survival = Outcomes(cohort.time, cohort.event), np.empty(patients)
    for held_out in stratified_folds(outcomes, 5, 0) == np.arange(5)[:, None]:
        found = fit(cohort, ~held_out).predict(cohort.values[held_out], np.array([float(month)]))
        survival[held_out] = found.survival[:, 0]
    assert time_dependent_auc(outcomes, 1 - survival, month).value >= target
    assert 0.9 <= observed_over_expected(outcomes, survival, month).value <= 1.1


@pytest.mark.parametrize(
    ("name", "worsening"),
    [("stage", range(3)), ("t_stage", range(4)), ("n_stage", range(4)), ("age", [40, 50, 70, 80])],
)
def test_a_worse_value_never_looks_better(model, name, worsening):
    codes = {"stage": 3, "t_stage": 4, "n_stage": 4, "sex": 2, "histology": 4}
    contexts = product(*([np.nan, *range(size)] for size in codes.values()))
    rows = [
        patient(model, **dict(zip(codes, context, strict=True)) | {name: value})
        for context in contexts
        for value in worsening
    ]
    survival = model.predict(np.array(rows), THREE_YEARS).survival.reshape(-1, len(worsening))
    assert np.diff(survival).max() < 1e-9
    # The first context has nothing else known.
    assert survival[0, 0] - survival[0, -1] > 0.1


def test_t_and_n_matter_only_until_stage_is_known(model):
    parts = {"t_stage", "n_stage"}
    assert not parts & set(one_patient.without_effect(model, patient(model)))
    assert parts <= set(one_patient.without_effect(model, patient(model, stage=1)))


def test_n2_with_stage_one_is_named(model):
    clash, usual = (patient(model, stage=stage, n_stage=2, sex=0) for stage in (0, 2))
    assert one_patient.unlikely_pairs(model, clash) == [("stage", "n_stage")]
    assert one_patient.unlikely_pairs(model, usual) == []
