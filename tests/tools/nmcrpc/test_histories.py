import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.patients.checking import check
from core.patients.dates import AmbiguousDatesError
from core.patients.table import Table
from core.tools.nmcrpc.advice import advise
from core.tools.nmcrpc.derive import derive
from core.tools.nmcrpc.doubling import doubling_time
from core.tools.nmcrpc.history import read_histories
from core.tools.nmcrpc.pasted import read_pasted
from core.tools.nmcrpc.treatments import OFF_ADT, ON_ADT_ALONE, ON_INTENSIFIED, read_treatment


def said(remarks):
    return {(r.name, int(row), t) for r in remarks for row, t in zip(r.rows, r.texts, strict=True)}


def test_every_known_doubling_time(shared_data):
    cases = pd.read_csv(shared_data / "nmcrpc/psadt_cases.csv", dtype=str, keep_default_na=False)
    rows = [
        {"patient_id": case.case, "date": date, "psa": psa}
        for case in cases.itertuples()
        for date, psa in zip(case.dates.split(";"), case.psa.split(";"), strict=True)
    ]
    found = read_histories(Table.of_records(rows)).doubling_times
    assert len(found) == 20
    for case, doubling in zip(cases.itertuples(), found, strict=True):
        months = pytest.approx(float(case.psadt_months), abs=1e-3) if case.psadt_months else None
        assert (case.case, doubling.status, doubling.months) == (case.case, case.status, months)
        assert len(doubling.psa) == int(case.n_used)
        assert doubling.meets_rule == {"yes": True, "no": False, "unknown": None}[case.at_most_10]
        assert ";".join(doubling.flags) == case.flags


def test_a_falling_psa_never_passes_the_rule():
    rng = np.random.default_rng(0)
    for size in rng.integers(2, 9, 300):
        days, psa = np.sort(rng.choice(900, size, False)), np.sort(rng.uniform(0.2, 99, size))[::-1]
        doubling = doubling_time(days * 1.0, psa, np.zeros(size, bool))
        assert doubling.meets_rule is False and doubling.months is None


def test_the_fitted_line_is_the_least_squares_line():
    days, psa = np.array([0.0, 70, 150, 260]), np.array([2.1, 2.9, 2.7, 4.4])
    line = np.exp(np.polyval(np.polyfit(days, np.log(psa), 1), days + 30))
    assert doubling_time(days, psa, psa < 0).fitted(days + 30) == pytest.approx(line)


def test_a_fall_before_the_rise_is_pointed_out():
    days, psa = np.array([0.0, 90, 180, 270]), np.array([30, 1, 2, 4.0])
    assert "lowest point" in doubling_time(days, psa, psa < 0).warnings[0]
    assert doubling_time(days[1:], psa[1:], psa[1:] < 0).warnings == []


def test_one_row_for_each_man_with_his_own_problem(trials, visits):
    table = visits(
        "Patient ID,Date,PSA,gleason",
        *("b,2023-07-02,8,", "a,2023-01-01,5,", "b,2023-01-01,2,9", "b,2023-04-02,4,"),
        *("a,2023-02-30,6,", "c,2023-01-01,pending,", "d,2023-01-01,4,", "d,2023-05-01,3,"),
        *("e,2023-01-01,<0.5,", "e,2023-04-01,3,", ",2023-01-01,3,"),
    )
    derived = derive(trials, table)
    assert derived.table.find("patient_id").tolist() == ["b", "a", "c", "d", "e", ""]
    first = {name: v[0] for name, v in check(trials.card.inputs, derived.table).patients.items()}
    assert (first["psa"], first["gleason"]) == (8, 9)
    assert first["psadt_months"] == pytest.approx(91 / 30.4375)
    assert said(derived.problems) == {
        ("date", 1, "in row 5, '2023-02-30' is not in the calendar"),
        ("psa", 2, "in row 6, 'pending' is not a number"),
        ("psadt_months", 3, "PSA is not rising, so there is none"),
        ("psadt_months", 4, "a doubling time needs PSA of 0.2 or more on two dates or more"),
        ("patient_id", 5, "in row 11, a value is required"),
    }


@pytest.mark.parametrize("header", ["psa,psadt_months,nodes", "psa,psadt_months,date"])
def test_a_flat_table_is_left_alone(trials, visits, header):
    table = visits(header, "4,5,", "6,7,")
    assert derive(trials, table).table is table


def test_a_history_of_nothing_but_bad_rows_is_reported(trials, demo, visits):
    for model in (trials, demo):
        derived = derive(model, visits("patient_id,date,psa", "a,soon,4"))
        assert [problem.name for problem in derived.problems] == ["date"]


def test_only_results_on_the_current_adt_alone_count(trials, visits):
    table = visits(
        "date,psa,treatment",
        *("2022-11-01,40,none", "2023-01-01,2,Zoladex", "2023-04-02,4,"),
        *("2023-07-02,8,ADT + enzalutamide", "2023-10-01,0.5,enzalutamide"),
    )
    derived = derive(trials, table)
    assert derived.histories.doubling_times[0].psa.tolist() == [2, 4, 8]
    assert ("", 0, "Visits after intensifying are not used.") in said(derived.notes)


def test_treatments_by_name():
    names = ["none", "Leuprolide + bicalutamide", "abiraterone/prednisone"]
    assert list(map(read_treatment, names)) == [OFF_ADT, ON_ADT_ALONE, ON_INTENSIFIED]
    for unclear in ("docetaxel", "stopped enzalutamide"):
        with pytest.raises(ValueError, match="is not adt, intensified"):
            read_treatment(unclear)


def test_ambiguous_dates_ask_for_the_order(trials, visits):
    table = visits("date,psa", "01/02/2023,2", "01/08/2023,4")
    with pytest.raises(AmbiguousDatesError):
        derive(trials, table)
    for order, days in (("day-first", 181), ("month-first", 6)):
        months = derive(trials, table, order).table.find("psadt_months")
        assert months == pytest.approx([days / 30.4375])


@pytest.mark.parametrize(
    "text",
    [
        "Date\tPSA (ng/mL)\n2023-01-15\t<0.1\n2023-04-15\t1.5\n2023-07-15\t3",
        "15.01.2023; < 0,1\n15.04.2023; 1,5\n15.07.2023; 3,0",
        "2023-01-15,<0.1\n2023-04-15,1.5\n2023-07-15,3",
        "3.0 ng/mL H 07/15/2023\n1.5 ng/mL 04/15/2023\n<0.1 ng/mL 01/15/2023",
        "PSA <0.1 Jan 15, 2023\nPSA 1.5 Apr 15, 2023\nPSA 3 Jul 15, 2023",
        "15 Jan 2023\n<0.1\n15 Apr 2023\n1.5\n15 Jul 2023\n3",
        """DOB: 3 May 1950
        Collected: 15 Jan 2023 08:15
        PSA, total   <0.1 µg/L   (0.0-4.0)
        Testosterone 12 ng/dL
        Specimen collected 15 Apr 2023, by ward nurse
        Free PSA 0.3 ng/mL
        Prostate specific antigen 1.5 ng/mL  <4.0
        15-Jul-2023 Creatinine 88
        15-Jul-2023 PSA: 3.0 H  0.0 - 4.0""",
    ],
)
def test_pasted_reports(text):
    histories = read_histories(read_pasted(text).table)
    assert histories.psa.tolist() == pytest.approx([0.1, 1.5, 3], abs=1e-12)
    assert histories.undetectable.tolist() == [True, False, False]
    assert np.diff(histories.day).tolist() == [90, 91]


def test_pasted_lines_are_accounted_for():
    pasted = read_pasted("2023-01-15 4.2\n\n2023-02-01 ALP 88\n2023-04-15 PSA pending\nPSA 7")
    assert pasted.skipped == {3: "2023-02-01 ALP 88", 5: "PSA 7"}
    problems = read_histories(pasted.table).problems
    assert said(problems) == {("psa", 0, "in row 4, 'pending' is not a number")}


def test_a_pasted_treatment_is_read_but_its_dose_is_no_psa():
    lines = ["2023-01-15 2 ADT", "2023-02-15 goserelin 10.8", "2023-03-15 10.8 mg goserelin"]
    pasted = read_pasted("\n".join([*lines, "2023-04-15, 4, ADT + enzalutamide"]))
    assert read_histories(pasted.table).treatment.tolist() == [ON_ADT_ALONE, ON_INTENSIFIED]
    assert list(pasted.skipped) == [2, 3]


def test_results_that_may_mislead_are_pointed_out(visits):
    table = visits("date,psa,treatment", "2023-01-01,30,enza", "2023-04-01,>100,enza")
    first, second = (note.texts[0] for note in read_histories(table).notes)
    assert "intensified from his first visit" in first and "understated" in second


def test_a_result_never_takes_an_earlier_reports_date():
    pasted = read_pasted("Collected 2023-01-15\nPSA 2\nCollected April 2023\nPSA 4")
    assert pasted.table.find("psa").tolist() == ["2"] and pasted.skipped[4] == "PSA 4"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line has a date"),
        ("2023-01-15 4.2 310", "line 1 has both '4.2' and '310'"),
        ("2023-01-15 4 2023-04-15 5", "line 1 has several dates"),
    ],
)
def test_unclear_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_pasted(text)


@pytest.mark.parametrize(
    "text",
    [
        "PSA\n15/01/2024 3\n15/04/2024 4\nHaemoglobin\n15/04/2024 13.1",
        "Testosterone\n15/01/2024 12\nPSA\n15/01/2024 3\n15/04/2024 4",
        "DOB: 14/03/1950 Collected: 15/01/2024\nPSA 3\nCollected: 15/04/2024\nPSA 4",
        "15/01/2024 PSA 3\n15/04/2024 PSA 4\n22/04/2024 repeat PSA in 3 months",
        "15/01/2024 PSA 3\nCollected 15/04/2024\nAge-specific PSA upper limit 6.5\nPSA 4",
        "Results for the clinic\n15/01/2024 3\n15/04/2024 4",
    ],
)
def test_other_figures_in_a_report_are_not_taken_for_psa(text):
    histories = read_histories(read_pasted(text).table)
    assert (histories.psa.tolist(), np.diff(histories.day).tolist()) == ([3, 4], [91])


def test_less_than_is_a_bound_and_a_far_future_date_is_rejected():
    histories = read_histories(read_pasted("15/01/2024 PSA less than 0.5\n15/10/2099 4").table)
    assert histories.undetectable[0] and "in the future" in histories.problems[0].texts[0]


def test_a_fit_through_a_fall_gives_no_verdict(trials):
    text = (
        "15/01/2024 45\n15/11/2024 20\n15/01/2025 1.1\n15/04/2025 2\n15/07/2025 4.4\n15/10/2025 8.5"
    )
    advice = advise(trials, {}, read_pasted(text).table)
    assert advice.meets_rule is None and "lowest point onward" in advice.reason
    assert not advice.near_cut_points and not advice.cautions
