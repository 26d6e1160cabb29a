"""Exports in which patients could be pooled, doubled or made up, or an exclusion missed."""

import io
import json

import pandas as pd
import pytest

DATES = ["2023-01-10", "2023-04-10", "2023-07-10", "2023-02-11", "2023-05-11", "2023-08-11"]
VISITS = pd.DataFrame({"date": DATES, "psa": [2, 3, 4.6, 5, 9, 16]})
COHORT = pd.DataFrame({"age": range(50, 80), "sex": "male", "stage": ["I", "II", "III"] * 10})
MEN = pd.DataFrame({"psa": [8] * 6, "psadt_months": 5})


@pytest.fixture
def score(cli, write):
    def score(tool, content):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        return cli("predict", tool, write(text))

    return score


def rows(result):
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"man": [1, 1, 1, 2, 2, 2]}, "'man'"),
        ({"man": [1, 1, 1, 2, 2, 2], "date": ["1/20/2023", "4/20/2023", "7/2/2023"] * 2}, "'man'"),
        ({"patient_no": 1, "Centre": list("AAABBB")}, "'Centre'"),
        ({"patient_id": "1.23457E+11"}, "rounded"),
    ],
)
def test_two_mens_visits_are_not_pooled(score, columns, cause):
    result = score("nmcrpc", VISITS.assign(**columns))
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    "columns", [{"ecog": [0, 0, 0, 1, 1, 1]}, {"patient_id": 1, "centre": list("AAABBB")}]
)
def test_one_man_may_change_over_time(score, columns):
    visits = VISITS.assign(date=sorted(DATES), **columns)[::-1]
    assert len(rows(score("nmcrpc", visits))) == 1


def test_rounded_identifiers_do_not_merge_patients(score):
    result = score("lung", "MRN,age,stage\n1.23457E+11,64,\n1.23457E+11,,III\n")
    assert result.exit_code == 2 and "rounded" in result.stderr


def test_a_person_with_two_case_numbers_is_one_patient(score):
    people = COHORT.assign(nhs_number=range(9000, 9030))
    cases = pd.concat([people, people[:10]]).assign(case_id=range(40))
    assert "40 rows made 30 patients, told apart by 'nhs_number'" in score("lung", cases).stderr


def test_small_serial_numbers_identify_patients_in_any_column(score):
    twice = pd.concat([COHORT.assign(serial=range(30), line=line) for line in (1, 2)])
    assert "60 rows made 30 patients, told apart by 'serial'" in score("lung", twice).stderr


def test_a_hospitals_own_id_is_not_its_patients(score):
    result = score("lung", COHORT.assign(hospital_id=["H1", "H2"] * 15))
    assert result.exit_code == 0 and len(rows(result)) == 30


@pytest.mark.parametrize("end", ["Mean,67,", "\nTotal,134,\nAverage:,67,", "(2 rows affected)"])
def test_totals_are_no_patients(score, end):
    result = score("lung", f"MRN,age,stage\n1,64,I\n2,70,II\n{end}\n")
    assert rows(result)["MRN"].tolist() == [1, 2] and "only totals" in result.stderr


def test_a_patient_may_be_called_average(score):
    assert len(rows(score("lung", "example,age,stage\nyoung,40,I\naverage,67,II\n"))) == 2


def test_a_labelled_row_of_units_is_read(score):
    visits = VISITS[:3].assign(MRN=7, testosterone=12.8)[["MRN", "date", "psa", "testosterone"]]
    header, body = visits.to_csv(index=False).split("\n", 1)
    (note,) = rows(score("nmcrpc", f"{header}\nUnits,yyyy-mm-dd,ng/mL,nmol/L\n{body}"))["note"]
    assert "testosterone above 50" in note


def test_a_column_of_traces_is_in_another_unit(score):
    result = score("nmcrpc", MEN.assign(testosterone=[12.8, 0.6, 0.4, 0.7, 0.5, 0.9]))
    assert result.exit_code == 2 and "nmol/L" in result.stderr
    assert score("nmcrpc", MEN.assign(testosterone=[12.8, 6, 4, 20, 2, 9])).exit_code == 0


@pytest.mark.parametrize(
    ("tool", "header", "harmless", "excluding"),
    [
        ("nmcrpc", "m_stage", "M0", "M1b"),
        ("nmcrpc", "prior_enzalutamide", "unknown", "yes"),
        ("lung", "morph", "8140", "8041"),
    ],
)
def test_an_unread_reason_for_no_figure_is_asked_about(score, tool, header, harmless, excluding):
    patients = (MEN if tool == "nmcrpc" else COHORT)[:2].assign(patient_id=[1, 2])
    assert score(tool, patients.assign(**{header: harmless})).exit_code == 0
    result = score(tool, patients.assign(**{header: [harmless, excluding]}))
    assert result.exit_code == 2 and repr(header) in result.stderr


@pytest.mark.parametrize("header", ["emergency_surgery", "Prior surgery"])
def test_no_to_one_kind_of_surgery_does_not_deny_surgery(score, header):
    assert score("lung", COHORT.assign(**{header: ["yes", "no"] * 15})).exit_code == 0


def test_dates_are_not_suggested_as_a_duration(cli, write):
    text = "age;Date of diagnosis;Last contact;Vital status\n60;21.03.2015;23.09.2017;Dead\n"
    follow_up = json.loads(cli("mapping", "lung", write(text)).stdout)["follow_up"]
    assert (follow_up["time_column"], follow_up["end_column"]) == (None, "Last contact")
