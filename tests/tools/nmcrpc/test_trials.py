import numpy as np
import pandas as pd
import pytest

from core.consultation.answer import Refusal
from core.errors import InputError
from core.patients.checking import check
from core.patients.table import Table
from core.tools.nmcrpc.bedside.evidence import trial_evidence
from core.tools.nmcrpc.paper.shipped import build_trials
from tests.consulting import ask, gain_of, said

TYPICAL = {"psadt_months": 4.5, "psa": 12, "nodes": "N0", "gleason": 7}


@pytest.fixture(scope="module")
def published(shared_data):
    return pd.read_csv(shared_data / "nmcrpc/published_evidence.csv").fillna({"note": ""})


def test_every_known_answer(trials, shared_data):
    cases = pd.read_csv(shared_data / "nmcrpc/calculator_cases.csv")
    men = check(trials.card.inputs, Table.of_frame(cases)).patients
    arms = trials.predictor.predict(men, np.array([12.0, 24, 36])).arms
    alone, added = arms["adt"], arms["intensified"]
    median = np.array([trials.predictor.structure.placebo_median_months])
    at_median = trials.predictor.predict(men, median).arms["adt"]
    found = {
        "relative_hazard": -np.log2(at_median.values[:, 0]),
        "class_24_low": added.low[:, 1],
        "class_24_high": added.high[:, 1],
        "gain_24": (added.values - alone.values)[:, 1],
    }
    for name, band in (("adt", alone), ("class", added)):
        found |= {f"{name}_{12 * (at + 1)}": band.values[:, at] for at in range(3)}
        # A Weibull curve's median, from one of its points.
        shape = trials.predictor.structure.shape
        found[f"{name}_median"] = 24 * (-np.log2(band.values[:, 1])) ** (-1 / shape)
    for ratio in trial_evidence().hazard_ratios:
        if ratio.event == "metastasis or death":
            found[f"{ratio.drug}_24"] = alone.values[:, 1] ** ratio.value
    assert set(found) == set(cases.columns[5:])
    for name, values in found.items():
        assert values == pytest.approx(cases[name].to_numpy(), abs=1e-4), name


def test_survival_can_be_conditioned(trials):
    man = ask(trials, TYPICAL).patient
    whole = trials.predictor.predict(man, np.array([12.0, 24])).arms["intensified"].values[0]
    later = trials.predictor.predict(man, np.array([24.0]), 12).arms["intensified"].values[0]
    assert later == pytest.approx(whole[1] / whole[0])


def test_the_shipped_card_is_up_to_date(trials, tmp_path):
    assert build_trials(tmp_path)[0].model_dump() == trials.card.model_dump()


def test_side_effects_are_published_and_verified(published):
    names = {"stopped for a side effect": "discontinuation for adverse event"}
    rows = published[~published["note"].str.contains("machine-written")]
    values = rows.groupby(["study", "endpoint", "arm_or_subgroup"])["value"].first()
    assert len(trial_evidence().harms) == 22
    for harm in trial_evidence().harms:
        name = harm.harm.lower().removesuffix(" (final analysis)")
        own = values[harm.study, names.get(name, name)]
        assert (harm.percent, harm.control_percent) == (own[harm.treatment], own["placebo"])


def test_overall_survival_is_as_published(published):
    evidence = trial_evidence()
    ratios = [ratio for ratio in evidence.hazard_ratios if ratio.event == "death"]
    for figure, own in zip(evidence.overall_survival, ratios, strict=True):
        rows = published[published["study"] == figure.study]
        rows = rows[rows["endpoint"].isin(["OS", "OS at 3 years"])].set_index("arm_or_subgroup")
        ratio = rows.loc[f"{own.drug} vs placebo"]
        assert [figure.value, figure.placebo] == rows["value"][[figure.drug, "placebo"]].tolist()
        assert own.value == ratio["value"]
        interval = [end for end in (own.low, own.high) if end]
        assert interval == ratio[["ci_low", "ci_high"]].dropna().tolist()


def near_cut_points(advice):
    return [text for text in advice.cautions if "is close to" in text]


def test_advice_for_a_typical_man(trials):
    advice = ask(trials, TYPICAL)
    assert advice.recommended == "intensified"
    assert advice.headline.startswith("The trials support offer")
    assert gain_of(advice).number_needed_to_treat == 3
    assert "about 25 would be" in said(advice)
    assert "64 if intensified: 39 more (likely range 32 to 46)" in said(advice)
    assert "is met" in said(advice) and not near_cut_points(advice) and advice.chart.x[-1] == 36
    assert ask(trials, TYPICAL, smallest_gain=0.4).recommended == "adt"
    with pytest.raises(InputError, match="smallest gain"):
        ask(trials, TYPICAL, smallest_gain=15)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"distant_metastasis": "yes", "psa": None}, "distant metastasis"),
        ({"testosterone": 51, "psadt_months": 20}, "testosterone above 50"),
        ({"testosterone": "1.8 nmol/L"}, "testosterone above 50"),
        ({"on_adt": "no"}, "Without continuous ADT"),
        ({"prior_arpi": "yes"}, "already on an androgen-receptor inhibitor"),
        ({"psa": None, "psadt_months": 20}, "A value is required for latest PSA"),
        ({"psadt_months": -4}, "not rising"),
        ({"psadt_months": 0}, "not rising"),
        ({"psadt_months": 10.02, "psa": 1}, "over 10 months"),
        ({"psa": 1.99}, "below 2"),
        ({"psa": "<0.1"}, "below 2"),
        ({"gleason": 4}, "Gleason score: 4 is outside"),
    ],
)
def test_the_first_reason_that_applies_withholds_the_figure(trials, change, reason):
    advice = ask(trials, TYPICAL | change)
    assert isinstance(advice, Refusal) and reason in " ".join([said(advice), *advice.prompt])
    assert "The rule" not in said(advice)


def test_the_edges_of_eligibility_are_inside(trials):
    edge = {"psadt_months": 10, "psa": 2, "testosterone_nmol_l": 1.7}
    advice = ask(trials, edge)
    assert advice.recommended == "intensified" and len(near_cut_points(advice)) == 2


@pytest.mark.parametrize(("months", "median"), [(10.02, 40), (15, 50)])
def test_a_slow_rise_gets_the_observed_median(trials, months, median):
    advice = ask(trials, TYPICAL | {"psadt_months": months})
    assert f"within {median} months" in said(advice)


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
    (caution,) = ask(trials, clear | change).cautions
    assert words in caution


def test_advice_from_a_history(trials, visits):
    rising = visits("date,psa", "2023-01-01,3.9", "2023-07-01,7.8")
    advice = ask(trials, {"psa": None}, rising)
    assert advice.patient["psa"][0] == 7.8 and "provisional" in said(advice)
    assert [flag.split(",")[0] for flag in near_cut_points(advice)] == [
        "PSA doubling time is close to 6 months",
        "Latest PSA is close to 7.8 ng/mL",
    ]


def test_a_typed_value_counts_unless_it_would_hide_a_refusal(trials, visits):
    def advice(typed, listed):
        rows = (f"2023-01-01,4,{listed}", "2023-07-01,9,")
        return ask(trials, typed, visits("date,psa,testosterone", *rows))

    refused = advice({"testosterone": "320"}, 12)
    assert "not nmCRPC" in refused.reason and "latest is 12 ng/dL" in refused.cautions[0]
    assert "not nmCRPC" in advice({"testosterone_nmol_l": "11"}, 12).reason
    assert "not nmCRPC" in advice({"testosterone": ""}, 320).reason
    assert advice({"testosterone": "18"}, 12).patient["testosterone"][0] == 18
    with pytest.raises(InputError, match="typed as 12 ng/dL, but the history's latest is 320"):
        advice({"testosterone": "12"}, 320)


def test_a_history_that_gives_no_figure_says_why(trials, visits):
    falling = ask(trials, {}, visits("date,psa", "2023-01-01,8", "2023-07-01,4"))
    assert "not rising now" in falling.reason
    unread = ask(trials, {}, visits("date,psa", "2023-01-01,8", "2023-07-01,-4"))
    assert unread.problems == [
        "Latest PSA: in row 2, -4 ng/mL is outside the range 0 to 10000 ng/mL."
    ]
    with pytest.raises(InputError, match="2 men"):
        ask(trials, {}, visits("patient_id,date,psa", "a,2023-01-01,8", "b,2023-07-01,4"))
