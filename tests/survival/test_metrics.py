"""Each metric against a library that shares its definition, with ties and censoring."""

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from sklearn.metrics import brier_score_loss, roc_auc_score
from sksurv import metrics as sksurv
from sksurv.util import Surv

from core.errors import InputError
from core.survival import calibration, discrimination
from core.survival.competing import kept_at_risk
from core.survival.evaluation import evaluate
from core.survival.outcomes import Outcomes, kaplan_meier

TIMES = np.arange(0.0, 61)
HORIZON = 24


def simulate(seed, size=500, decimals=1):
    rng = np.random.default_rng(seed)
    risk = rng.normal(size=size).round(decimals)
    death, loss = rng.exponential(40 * np.exp(-risk)), rng.uniform(0, 70, size)
    outcomes = Outcomes(np.ceil(np.minimum(death, loss)), death <= loss)
    return outcomes, risk, np.exp(-np.outer(np.exp(risk), TIMES / 40))


@pytest.fixture(params=range(3))
def cohort(request):
    return simulate(request.param)


def test_kaplan_meier_and_its_interval_match_lifelines(cohort):
    outcomes, _, _ = cohort
    fitted = KaplanMeierFitter().fit(outcomes.time, outcomes.event, timeline=TIMES)
    ours = kaplan_meier(outcomes, TIMES)
    np.testing.assert_allclose(ours.survival, fitted.survival_function_.iloc[:, 0], atol=1e-9)
    np.testing.assert_allclose(np.c_[ours.low, ours.high], fitted.confidence_interval_, atol=1e-9)


def test_harrell_c_matches_scikit_survival(cohort):
    outcomes, risk, _ = cohort
    expected = sksurv.concordance_index_censored(outcomes.event, outcomes.time, risk)[0]
    assert discrimination.harrell_c(outcomes, risk).value == pytest.approx(expected, abs=1e-9)


def test_auc_and_brier_match_scikit_survival(cohort):
    outcomes, risk, survival = cohort
    # It weighs a tied death by the censorings at its own time, so deaths are moved just ahead.
    y = Surv.from_arrays(outcomes.event, outcomes.time - 0.01 * outcomes.event)
    auc = sksurv.cumulative_dynamic_auc(y, y, risk, HORIZON)[0][0]
    brier = sksurv.brier_score(y, y, survival[:, HORIZON], HORIZON)[1][0]
    ours = evaluate("", outcomes, TIMES, survival, HORIZON)
    assert (ours.auc.value, ours.brier.value) == pytest.approx((auc, brier), abs=1e-9)
    area = np.trapezoid(ours.roc.true_positive, ours.roc.false_positive)
    assert area == pytest.approx(auc, abs=0.005)


def test_with_tied_times_brier_and_auc_are_those_of_the_uncensored_cohort():
    """Each year of death meets each year of loss, so the weights must restore the truth exactly."""
    deaths, risks = [12, 12, 24, 24, 36, 48, 99, 99], [0.9, 0.3, 0.8, 0.5, 0.2, 0.6, 0.4, 0.1]
    loss = np.repeat([12.0, 24, 36, 60], len(deaths))
    death, risk = np.tile(deaths, 4), np.tile(risks, 4)
    outcomes, died = Outcomes(np.minimum(death, loss), death <= loss), death <= 36
    brier = calibration.brier_score(outcomes, 1 - risk, 36).value
    assert brier == pytest.approx(brier_score_loss(died, risk))
    auc = discrimination.time_dependent_auc(outcomes, risk, 36).value
    assert auc == pytest.approx(roc_auc_score(died, risk))


def test_keeping_the_dead_at_risk_gives_their_cumulative_incidence_with_tied_times():
    rng, size = np.random.default_rng(0), 200_000
    onset, death, loss = (rng.geometric(chance, size) for chance in (0.1, 0.3, 0.3))
    time = np.minimum.reduce([onset, death, loss]).astype(float)
    event = onset == time
    kept = kept_at_risk(Outcomes(time, event), (death == time) & ~event)
    truth = ((onset <= death) & (onset <= 4)).mean()
    assert 1 - kaplan_meier(kept, np.array([4.0])).survival[0] == pytest.approx(truth, abs=0.004)


def test_antolini_c_matches_pycox_on_crossing_curves(tmp_path, monkeypatch):
    monkeypatch.setenv("PYCOX_DATA_DIR", str(tmp_path))
    from pycox.evaluation import EvalSurv

    outcomes, risk, _ = simulate(3, decimals=12)
    outcomes = outcomes.until(60)
    shape = np.random.default_rng(0).uniform(0.5, 2, (len(risk), 1))
    survival = np.exp(-np.exp(risk)[:, None] * (TIMES / 40) ** shape)
    reference = EvalSurv(pd.DataFrame(survival.T, TIMES), outcomes.time, outcomes.event.astype(int))
    ours = discrimination.antolini_c(outcomes, TIMES, survival).value
    assert ours == pytest.approx(reference.concordance_td("antolini"), abs=1e-9)
    assert ours != pytest.approx(discrimination.harrell_c(outcomes, risk).value, abs=1e-3)


def test_decision_curve_matches_dcurves(cohort):
    from dcurves import dca

    outcomes, _, survival = cohort
    risk, thresholds = 1 - survival[:, HORIZON], np.array([0.1, 0.25, 0.4, 0.55])
    data = pd.DataFrame({"time": outcomes.time, "event": outcomes.event * 1, "risk": risk})
    benefit = dca(
        data, "event", ["risk"], thresholds.tolist(), time=HORIZON, time_to_outcome_col="time"
    ).groupby("model")["net_benefit"]
    ours = calibration.decision_curve(outcomes, risk, HORIZON, thresholds)
    np.testing.assert_allclose(ours.model, benefit.get_group("risk"), atol=1e-6)
    np.testing.assert_allclose(ours.everyone, benefit.get_group("all"), atol=1e-6)


def test_intervals_cover_the_truth_about_95_times_in_100():
    def measure(seed, size):
        outcomes, risk, survival = simulate(seed, size)
        return [
            discrimination.harrell_c(outcomes, risk),
            discrimination.time_dependent_auc(outcomes, risk, HORIZON),
            calibration.brier_score(outcomes, survival[:, HORIZON], HORIZON),
            calibration.observed_over_expected(outcomes, survival[:, HORIZON], HORIZON),
        ]

    truth = [estimate.value for estimate in measure(0, 300_000)]
    covered = [
        [e.low <= true <= e.high for e, true in zip(measure(seed, 400), truth, strict=True)]
        for seed in range(1, 401)
    ]
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.035)


def test_a_too_hopeful_model_has_more_deaths_than_expected():
    outcomes, _, survival = simulate(0, 20_000)
    halved_risk = 1 - (1 - survival[:, HORIZON]) / 2
    ratio = calibration.observed_over_expected(outcomes, halved_risk, HORIZON)
    assert ratio.value == pytest.approx(2, abs=0.05)


def test_the_horizon_is_held_inside_follow_up_and_reported(cohort):
    outcomes, _, survival = cohort
    result = evaluate("", outcomes.until(36), TIMES, survival)
    assert result.horizon_months == 35
    assert 0.7 < result.auc.value < 0.9


def test_a_cohort_without_events_is_refused_in_words(cohort):
    outcomes, _, survival = cohort
    with pytest.raises(InputError, match="cannot be measured"):
        evaluate("", Outcomes(outcomes.time, outcomes.event & False), TIMES, survival)
