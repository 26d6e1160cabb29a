import io
import json
from datetime import date, timedelta

import pandas as pd
import pytest

from core.errors import InputError
from core.patients.table import Table
from core.store import location
from core.store.cases import CaseFollowUp
from core.survival.follow_up import Coding
from core.workflows.cases.adding import add_cases
from core.workflows.cases.status import status, status_of
from core.workflows.cases.stored import case_records, delete_cases
from core.workflows.catalogue import load_model
from tests.site import patients

pytestmark = pytest.mark.usefixtures("unlaunched")
CASE = {"patient_id": "A7", "age": 67, "sex": "male", "stage": "III", "site": "colon"}
ALIVE = {"time_months": 12, "event": 0}


def send(*records, tool="colorectal", **options):
    return add_cases(tool, Table.of_records(records), Coding(), "a test", **options)


def counts(added):
    return added.added, added.updated, added.unchanged, len(added.rejected_rows)


def test_sending_twice_does_not_double_however_the_file_was_saved(each_database, cli, write):
    frame = patients(80)
    assert "80 added" in cli("cases", "add", "colorectal", write(frame.to_csv(index=False))).stdout
    other = frame.assign(
        patient_id=frame["patient_id"].str.lower(),
        sex=frame["sex"].str[0].str.upper(),
        event=frame["event"].map({0: "Alive", 1: "Dead"}),
    ).rename(columns={"event": "Status", "age": "Age at diagnosis"})
    file = write(other[::-1].to_csv(index=False, sep=";", decimal=","))
    assert "0 added, 0 updated, 80 already" in cli("cases", "add", "colorectal", file).stdout
    exported = cli("cases", "export", "colorectal").stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(exported)), frame, check_like=True)
    assert "80 already" in cli("cases", "add", "colorectal", write(exported)).stdout
    listed = json.loads(cli("cases", "list", "--json").stdout)
    assert listed["colorectal"]["events"] == frame["event"].sum() and not listed["lung"]["cases"]


def test_follow_up_only_moves_forward_unless_corrected(each_database):
    assert counts(send(CASE | ALIVE)) == (1, 0, 0, 0)
    assert counts(send({"patient_id": "a7", "time_months": 30, "event": "dead"})) == (0, 1, 0, 0)
    stored = case_records("colorectal")
    assert stored == [{n: str(v) for n, v in (CASE | {"time_months": 30, "event": 1}).items()}]
    dead = {"time_months": 30, "event": 1}
    for change, cause in (
        (ALIVE, "time_months: follow-up is shorter"),
        ({"time_months": 40, "event": 0}, "event: the stored follow-up has ended"),
        (dead | {"stage": "II"}, "stage: another value is stored"),
    ):
        assert send(CASE | change).reasons[0].startswith(cause)
    assert case_records("colorectal") == stored
    assert counts(send(CASE | ALIVE | {"stage": "II"}, correct=True)) == (0, 1, 0, 0)
    assert status("colorectal").events == 0
    with pytest.raises(InputError, match="no case has this ID"):
        send(CASE | ALIVE | {"patient_id": "B"}, may_add=False)


def test_a_last_contact_counts_from_the_stored_diagnosis(each_database):
    send(CASE | {"diagnosis_date": "25/01/2020", "last_contact_date": "25/01/2020", "event": 0})
    update = {"last_contact_date": "2022-01-24", "event": 1}
    added = send(update | {"patient_id": "A7"}, update | {"patient_id": "nobody"})
    assert counts(added) == (0, 1, 0, 1)
    [row] = case_records("colorectal")
    assert row["diagnosis_date"] == "2020-01-25"
    assert float(row["time_months"]) == pytest.approx(730 / 30.4375)


def test_a_list_of_deaths_moves_the_living_on_only_with_a_closing_date(cli, write):
    def stored():
        return [(round(float(r["time_months"])), r["event"]) for r in case_records("colorectal")]

    send(*(CASE | ALIVE | {"patient_id": n, "diagnosis_date": "2020-01-01"} for n in "AB"))
    deaths = ["cases", "add", "colorectal", write("patient_id,death_date\nA,2022-01-01\nB,\n")]
    assert cli(*deaths).exit_code == 0 and stored() == [(24, "1"), (12, "0")]
    cli(*deaths, "--closing-date", "2023-01-01")
    assert stored() == [(24, "1"), (36, "0")]


def test_bad_rows_are_named_and_the_others_are_kept(each_database):
    good = CASE | ALIVE | {"surname": "Ångström", "ward": "東'); DROP TABLE cases; --"}
    bad = [{"stage": "V"}, {"age": None}, {"time_months": -1}, {"event": None}, {"ward": "a\0"}]
    others = [good | change | {"patient_id": f"X{n}"} for n, change in enumerate(bad)]
    added = send(good, *others, good, good | {"patient_id": "SIMULATED-1"}, keep=["ward"])
    assert added.rejected_rows == [2, 3, 4, 5, 6, 7, 8]
    fields = ["stage", "age", "time_months", "event", "ward", "patient_id", "patient_id"]
    assert [reason.split(":")[0] for reason in added.reasons] == fields
    [row] = case_records("colorectal")
    assert row["ward"] == good["ward"] and "surname" not in row
    assert "surname" in " ".join(added.notes)


def test_rows_without_ids(cli, write):
    frame = patients(60).drop(columns="patient_id")
    twins = pd.concat([frame, frame[:1]])

    def add(rows):
        return cli("cases", "add", "colorectal", write(rows.to_csv(index=False)))

    assert "61 added" in add(twins).stdout and "61 already" in add(twins).stdout
    more = patients(5, seed=1).drop(columns="patient_id")
    assert "5 added, 0 updated, 61 already" in add(pd.concat([twins, more])).stdout
    later = add(frame.assign(time_months=frame["time_months"] + 12 * (1 - frame["event"])))
    assert later.exit_code == 2 and "cannot be told from a new patient" in later.stderr
    assert status("colorectal").cases == 66


def test_a_deleted_case_is_gone_from_the_disk(cli):
    send(
        CASE | ALIVE | {"ward": "a-rare-word"}, CASE | ALIVE | {"patient_id": "007"}, keep=["ward"]
    )
    assert delete_cases("lung", ["A7"], "a test") == 0
    assert cli("cases", "delete", "colorectal", "a7", "7", "other").stdout == "Deleted 2 of 3.\n"
    assert "A7" not in cli("models", "history").stdout
    assert b"a-rare-word" not in b"".join(f.read_bytes() for f in location.home().glob("*.sq*"))


def test_the_ambiguous_lung_file_is_not_stored_unasked(cli, shared_data):
    file = shared_data / "lung" / "ncctg_lung.csv"
    assert cli("cases", "add", "lung", file).exit_code == 2 and not status("lung").cases
    cli("cases", "add", "lung", file, "--event-value", 2)
    assert (status("lung").cases, status("lung").events) == (228, 165)


def test_a_mans_visits_add_up(each_database):
    man = {"patient_id": "M", "nmcrpc_date": "2024-01-01", "treatment": "adt"} | ALIVE
    first = [man | {"date": f"2024-0{month}-20", "psa": month} for month in (3, 1)]
    assert counts(send(*first, tool="nmcrpc")) == (1, 0, 0, 0)
    assert counts(send(*first[:1], tool="nmcrpc")) == (0, 0, 1, 0)
    later = man | {"date": "20 May 2024", "psa": "<7,5", "time_months": 20}
    assert counts(send(later, tool="nmcrpc")) == (0, 1, 0, 0)
    assert counts(send({"patient_id": "M", "time_months": 25, "event": 1}, tool="nmcrpc"))[1] == 1
    rows = case_records("nmcrpc")
    assert [row["date"] for row in rows] == ["2024-01-20", "2024-03-20", "2024-05-20"]
    assert {(row["time_months"], row["event"]) for row in rows} == {("25", "1")}
    ended = {"time_months": 30, "event": 1}
    moved = [row | ended for row in (*first, later | {"date": "2024-06-20"})]
    assert "delete the case" in send(*moved, tool="nmcrpc", correct=True).reasons[0]
    by_date = {"patient_id": "M", "last_contact_date": "2026-07-01", "event": 1}
    assert counts(send(by_date, tool="nmcrpc", correct=True)) == (0, 1, 0, 0)
    other = [row | {"patient_id": "N"} for row in (first[0], first[1] | {"psa": "high"})]
    refused = send(*other, tool="nmcrpc")
    assert refused.rejected_rows == [1, 2] and "psa: in row 2" in refused.reasons[0]


def test_answers_are_stored_in_one_coding_and_scores_come_later():
    tool, man = "quality-of-life", {"treatment": "surgery", "q1": 5, "q2": 4, "q4a": 1}
    send(man | {"patient_id": "a", "q3": 1, "epic_coding": "from-1"}, tool=tool)
    send(man | {"patient_id": "b", "q3": 0, "q4a": 0, "epic_coding": "standard"}, tool=tool)
    one, other = case_records(tool)
    assert one | {"patient_id": "b"} == other and one["incontinence"] == "100"
    added = send(*({"patient_id": n, "sexual_12m": s} for n, s in ("a5", ("b", 140))), tool=tool)
    assert counts(added) == (0, 1, 0, 1) and "outside the range" in added.reasons[0]
    assert status(tool).events == 1


def test_completeness_of_follow_up():
    card, today = load_model("colorectal").card, date(2027, 1, 1)

    def of(*groups):
        followed = [
            CaseFollowUp(
                years and today - timedelta(days=round(365.25 * years)), months, dead, dead
            )
            for count, years, months, dead in groups
            for _ in range(count)
        ]
        return status_of(card, followed, today)

    dead, recent, lost, long = (
        (40, 3, 10, True),
        (30, 3, 30, False),
        (20, 3, 5, False),
        (10, 9, 61, False),
    )
    assert (
        of(dead, recent, lost, long).complete == 0.8 and not of(dead, recent, lost, long).shortfall
    )
    assert "up to date for 57%" in of(dead, (30, None, 30, False)).shortfall
    # The paper's "known outcomes": complete, and biased.
    assert of(dead, long).complete == 1 and "the living too" in of(dead, long).shortfall
    assert not of((40, 9, 10, True), long).shortfall and of((40, 9, 10, True)).shortfall


def test_only_what_a_model_uses_is_stored_unasked():
    extras = {"Pt name": "Ann", "Personnummer": "1", "patient": {"name": "Ann"}, "MRN": "12.0"}
    record = {name: value for name, value in CASE.items() if name != "patient_id"} | ALIVE
    added = send(record | extras | {"Histology": "mucinous"})
    [row] = case_records("colorectal")
    assert row.keys() == {*CASE, *ALIVE, "histology"} and "Pt name" in added.notes[-1]
    assert counts(send(record | {"patient_id": "12"})) == (0, 0, 1, 0)
    assert counts(send(*(record | {"patient_id": "NA", "age": age} for age in (50, 60))))[0] == 2


def test_a_file_of_updates_needs_only_what_is_new(cli, write):
    def add(text, *options):
        return cli("cases", "add", "colorectal", write(text), *options)

    add(
        "patient_id,age,sex,stage,site,start_date,diagnosis_date,last_contact_date,event\n"
        "A,67,m,III,colon,2022-09-14,2022-03-14,2023-03-14,0\n"
    )
    assert case_records("colorectal")[0]["time_months"].startswith("11.99")
    assert "1 updated" in add("patient_id,last_contact_date,event\nA,2024-03-14,1\n").stdout
    assert "1 updated" in add("patient_id,histology\nA,mucinous\n").stdout
    assert "1 updated" in add("patient_id,age\nA,68\n", "--correct").stdout
    assert "a new case needs follow-up" in add("patient_id,age\nB,68\n").stderr
    [row] = case_records("colorectal")
    assert (row["age"], row["event"], row["time_months"][:5]) == ("68", "1", "24.01")
    last_year = str(date.today() - timedelta(days=365))
    for dates in (
        {"diagnosis_date": "2099-01-01"},
        {"diagnosis_date": last_year, "time_months": 120},
    ):
        assert "in the future" in send(CASE | ALIVE | dates).reasons[0]


def test_a_death_is_not_a_breast_cancer_and_outlasts_a_correction():
    tool, woman = "breast-onset", {"patient_id": "W", "age": 60, "time_months": 20}
    with pytest.raises(InputError, match="outcome column is missing"):
        send(woman | {"vital_status": "dead"}, tool=tool)
    send(woman | {"event": 0, "competing_event": 1, "height_in": 60}, tool=tool)
    assert counts(send(woman | {"event": 0, "height_cm": 170}, tool=tool, correct=True))[1] == 1
    [row] = case_records(tool)
    assert row["competing_event"] == "1" and row["height_cm"] == "170" and "height_in" not in row
