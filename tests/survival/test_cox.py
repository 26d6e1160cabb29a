import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter

from core.models.cohort import Grouping
from core.models.validation import Z_95
from core.patients.batch import take
from core.patients.common import AGE, SEX, STAGE
from core.survival.cohort import Cohort
from core.survival.cox import Cox, CoxStructure
from core.survival.cox_fit import fit_cox
from core.survival.design import Design, Spline, Term
from core.survival.outcomes import Outcomes

INPUTS = [AGE, SEX.model_copy(update={"optional": True}), STAGE]
TERMS = [Term(spline=Spline(of="age", knots=(40, 55, 70, 85))), Term(where={"sex": ["male"]})]
STRUCTURE = CoxStructure(strata=Grouping(cuts={"stage": [2]}), terms=TERMS)
MONTHS = np.array([12.0, 36.0, 60.0])
ASKED = {
    "age": np.array([70.0, 45, 70]),
    "sex": np.array([1, 0, np.nan]),
    "stage": np.array([3.0, 0, 3]),
}


def simulate(seed, size=400):
    rng = np.random.default_rng(seed)
    age, male, stage = rng.uniform(30, 95, size), rng.random(size) < 0.3, rng.integers(4, size=size)
    death = rng.exponential(60 * np.exp(-0.03 * (age - 60) - 0.8 * male - (stage >= 2)))
    loss = rng.uniform(0, 150, size)
    patients = {"age": age, "sex": male * 1.0, "stage": stage * 1.0}
    return Cohort(INPUTS, patients, Outcomes(np.minimum(death, loss), death <= loss))


def fitted(cohort, structure=STRUCTURE):
    arrays = fit_cox(INPUTS, structure, cohort.patients, cohort.outcomes, 60)
    return Cox(
        Design(INPUTS, structure.terms), structure.strata, arrays, simulate(0).unknowns(Grouping())
    )


def band(model, survived=0, patients=ASKED):
    return model.predict(patients, MONTHS[survived < MONTHS], survived).arms[""]


def test_it_matches_lifelines_with_its_own_spline():
    cohort = simulate(0)
    outcomes = cohort.outcomes.until(60)
    frame = pd.DataFrame(cohort.patients).assign(time=outcomes.time, event=outcomes.event)
    frame["late"] = frame["stage"] // 2
    # Inside its bounds a natural spline is the same, whatever its basis.
    frame = frame[frame["age"].between(40, 85)]
    formula = "cr(age, knots=[55, 70], lower_bound=40, upper_bound=85, constraints='center') + sex"
    reference = CoxPHFitter().fit(
        frame,
        "time",
        "event",
        strata=["late"],
        formula=formula,
        fit_options={"precision": 1e-10, "r_precision": 1e-14},
    )
    expected = reference.predict_survival_function(frame, MONTHS)[frame.index].T
    inside = cohort.take(frame.index.to_numpy())
    np.testing.assert_allclose(
        band(fitted(inside), patients=inside.patients).values, expected, atol=1e-6
    )


def test_an_unknown_is_averaged_over_and_survival_so_far_reweights_it():
    model, male = fitted(simulate(0)), simulate(0).patients["sex"].mean()
    each_sex = band(model, patients=take(ASKED, [0, 0]) | {"sex": np.array([0.0, 1.0])}).values
    mixed = np.array([1 - male, male]) @ each_sex
    np.testing.assert_allclose(band(model).values[2], mixed, atol=1e-6)
    np.testing.assert_allclose(band(model, survived=12).values[2], mixed[1:] / mixed[0], atol=1e-6)


def test_the_interval_has_the_spread_of_repeated_studies():
    models = [fitted(simulate(seed)) for seed in range(80)]
    for survived in (0, 12):
        bands = [band(model, survived) for model in models]
        spread = np.std([np.log(-np.log(b.values)) for b in bands], axis=0)
        claimed = np.mean([np.log(np.log(b.low) / np.log(b.values)) / Z_95 for b in bands], axis=0)
        assert claimed / spread == pytest.approx(1, abs=0.2)


def test_constant_and_repeated_columns_inside_a_fold_change_nothing():
    cohort = simulate(0)
    cohort = cohort.take(cohort.patients["stage"] > 0)
    padded = STRUCTURE.model_copy(
        update={"terms": [*TERMS, TERMS[1], Term(where={"stage": ["I"]})]}
    )
    np.testing.assert_allclose(band(fitted(cohort, padded)).values, band(fitted(cohort)).values)


def test_deaths_at_time_zero_count_and_the_curve_still_starts_at_one():
    cohort = simulate(0)
    cohort.outcomes.time[:120], cohort.outcomes.event[:120] = 0, True
    survival = fitted(cohort).predict(ASKED, np.array([0.0, 1.0])).arms[""].values
    assert (survival[:, 0] == 1).all() and (survival[:, 1] < 0.92).all()
