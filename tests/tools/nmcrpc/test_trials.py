import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.patients.checking import check
from core.patients.table import Table
from core.reports.nmcrpc.advice import advise
from core.tools.nmcrpc.bedside import evidence
from core.tools.nmcrpc.paper.shipped import build_trials

TYPICAL = {"psadt_months": 4.5, "psa": 12, "nodes": "N0", "gleason": 7}


@pytest.fixture(scope="module")
def published(shared_data):
    return pd.read_csv(shared_data / "nmcrpc/published_evidence.csv").fillna({"note": ""})


def test_every_known_answer(trials, shared_data):
    cases = pd.read_csv(shared_data / "nmcrpc/calculator_cases.csv")
    men = check(trials.card.inputs, Table.of_frame(cases)).patients
    arms = trials.predictor.predict(men, np.array([12.0, 24, 36])).arms
    alone, added = arms["adt"], arms["intensified"]
    found = {
        "relative_hazard": trials.predictor.relative_hazard(men),
        "class_24_low": added.low[:, 1],
        "class_24_high": added.high[:, 1],
        "gain_24": (added.values - alone.values)[:, 1],
    }
    for name, band in (("adt", alone), ("class", added)):
        found |= {f"{name}_{12 * (at + 1)}": band.values[:, at] for at in range(3)}
        # A Weibull curve's median, from one of its points.
        shape = trials.predictor.structure.shape
        found[f"{name}_median"] = 24 * (-np.log2(band.values[:, 1])) ** (-1 / shape)
    for trial in evidence.TRIALS:
        found[f"{trial.drug}_24"] = alone.values[:, 1] ** trial.metastasis_hazard_ratio
    assert set(found) == set(cases.columns[5:])
    for name, values in found.items():
        assert values == pytest.approx(cases[name].to_numpy(), abs=1e-4), name


def test_survival_can_be_conditioned(trials):
    man = advise(trials, TYPICAL).patient
    whole = trials.predictor.predict(man, np.array([12.0, 24])).arms["intensified"].values[0]
    later = trials.predictor.predict(man, np.array([24.0]), 12).arms["intensified"].values[0]
    assert later == pytest.approx(whole[1] / whole[0])


def test_the_shipped_card_is_up_to_date(trials, tmp_path):
    assert build_trials(tmp_path)[0].model_dump() == trials.card.model_dump()


def test_side_effects_are_published_and_verified(published):
    names = {"stopped for a side effect": "discontinuation for adverse event"}
    rows = published[~published["note"].str.contains("machine-written")]
    values = rows.groupby(["study", "endpoint", "arm_or_subgroup"])["value"].first()
    for trial in evidence.TRIALS:
        for effect in trial.side_effects:
            name = effect.name.lower().removesuffix(" (final analysis)")
            own = values[trial.name, names.get(name, name)]
            assert (effect.drug, effect.placebo) == (own[trial.drug], own["placebo"])


def test_overall_survival_is_as_published(published):
    for trial in evidence.TRIALS:
        rows = published[published["study"] == trial.name]
        rows = rows[rows["endpoint"].isin(["OS", "OS at 3 years"])].set_index("arm_or_subgroup")
        ratio, figure = rows.loc[f"{trial.drug} vs placebo"], trial.overall_survival
        assert [figure.drug, figure.placebo] == rows["value"][[trial.drug, "placebo"]].tolist()
        assert trial.death_hazard_ratio == ratio["value"]
        assert list(trial.interval or ()) == ratio[["ci_low", "ci_high"]].dropna().tolist()


def test_advice_for_a_typical_man(trials):
    advice = advise(trials, TYPICAL)
    assert advice.decision == "intensify" and advice.headline.startswith("The trials support offer")
    assert advice.benefit.number_needed_to_treat == 3
    assert "about 25 would be" in advice.reason
    assert "64 if intensified: 39 more (likely range 32 to 46)" in advice.reason
    assert (
        "is met" in advice.rule and advice.near_cut_points == [] and advice.curves.months[-1] == 36
    )
    assert advise(trials, TYPICAL, smallest_gain=0.4).decision == "continue ADT alone"
    with pytest.raises(InputError, match="smallest gain"):
        advise(trials, TYPICAL, smallest_gain=15)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"distant_metastasis": "yes", "psa": None}, "distant metastasis"),
        ({"testosterone": 51, "psadt_months": 20}, "testosterone above 50"),
        ({"testosterone": "1.8 nmol/L"}, "testosterone above 50"),
        ({"on_adt": "no"}, "Without continuous ADT"),
        ({"prior_arpi": "yes"}, "already on an androgen-receptor inhibitor"),
        ({"psa": None, "psadt_months": 20}, "psa: a value is required"),
        ({"psadt_months": -4}, "not rising"),
        ({"psadt_months": 0}, "not rising"),
        ({"psadt_months": 10.02, "psa": 1}, "over 10 months"),
        ({"psa": 1.99}, "below 2"),
        ({"psa": "<0.1"}, "below 2"),
        ({"gleason": 4}, "gleason: 4 is outside"),
    ],
)
def test_the_first_reason_that_applies_withholds_the_figure(trials, change, reason):
    advice = advise(trials, TYPICAL | change)
    assert advice.decision == "no figure" and reason in advice.reason and advice.curves is None
    assert not advice.rule


def test_the_edges_of_eligibility_are_inside(trials):
    edge = {"psadt_months": 10, "psa": 2, "testosterone_nmol_l": 1.7}
    advice = advise(trials, edge)
    assert advice.decision == "intensify" and len(advice.near_cut_points) == 2


@pytest.mark.parametrize(("months", "median"), [(10.02, 40), (15, 50)])
def test_a_slow_rise_gets_the_observed_median(trials, months, median):
    advice = advise(trials, TYPICAL | {"psadt_months": months})
    assert f"within {median} months" in advice.cautions[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"testosterone": None}, "Testosterone was not given"),
        ({"imaging": "PSMA-PET"}, "PSMA-PET finds"),
        ({"seizures": "yes"}, "history of seizures"),
        ({"falls": "yes"}, "risk of falls"),
        ({"frailty": "yes"}, "Frailty is not counted"),
        ({"nodes": "N1"}, "PROSPER took only"),
        ({"gleason": None}, "Gleason score: unknown"),
    ],
)
def test_each_answer_brings_its_own_caution(trials, change, words):
    clear = TYPICAL | {"testosterone": "<20", "distant_metastasis": "no", "falls": "no"}
    (caution,) = advise(trials, clear | change).cautions
    assert words in caution


def test_advice_from_a_history(trials, visits):
    rising = visits("date,psa", "2023-01-01,3.9", "2023-07-01,7.8")
    advice = advise(trials, {"psa": None}, rising)
    assert advice.patient["psa"][0] == 7.8 and "provisional" in advice.cautions[0]
    assert [flag.split(",")[0] for flag in advice.near_cut_points] == [
        "PSA doubling time is close to 6 months",
        "Latest PSA is close to 7.8 ng/mL",
    ]


def test_a_typed_value_counts_unless_it_would_hide_a_refusal(trials, visits):
    def advice(typed, listed):
        rows = (f"2023-01-01,4,{listed}", "2023-07-01,9,")
        return advise(trials, typed, visits("date,psa,testosterone", *rows))

    refused = advice({"testosterone": "320"}, 12)
    assert "not nmCRPC" in refused.refusal and "latest is 12 ng/dL" in refused.cautions[0]
    assert "not nmCRPC" in advice({"testosterone_nmol_l": "11"}, 12).refusal
    assert "not nmCRPC" in advice({"testosterone": ""}, 320).refusal
    assert advice({"testosterone": "18"}, 12).patient["testosterone"][0] == 18
    with pytest.raises(InputError, match="typed as 12 ng/dL, but the history's latest is 320"):
        advice({"testosterone": "12"}, 320)


def test_a_history_that_gives_no_figure_says_why(trials, visits):
    falling = advise(trials, {}, visits("date,psa", "2023-01-01,8", "2023-07-01,4"))
    assert "not rising now" in falling.refusal
    unread = advise(trials, {}, visits("date,psa", "2023-01-01,8", "2023-07-01,-4"))
    assert unread.reason == "psa: in row 2, -4 ng/mL is outside the range 0 to 10000 ng/mL."
    with pytest.raises(InputError, match="2 men"):
        advise(trials, {}, visits("patient_id,date,psa", "a,2023-01-01,8", "b,2023-07-01,4"))
