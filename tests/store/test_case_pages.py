"""The Case base page, and the same steps through the command line and REST."""

import json
from datetime import date, timedelta

import pytest

from core.api import cases as api
from core.workflows import versions
from core.workflows.cases.status import status
from core.workflows.cases.stored import case_records
from tests.analyst_pages import Page
from tests.site import keep_model_needing_msi, patients

pytestmark = pytest.mark.usefixtures("unlaunched")
TOOL = "colorectal"
CASE = {"patient_id": "A7", "age": 67, "sex": "male", "stage": "III", "site": "colon"}
CASE |= {"histology": "mucinous", "diagnosis_date": "2020-01-25", "time_months": 12, "event": 0}
FORM = {
    "Patient ID": "A7",
    "Age at diagnosis": "67",
    "Sex": "male",
    "Stage": "III",
    "Site": "colon",
}
FUTURE = str(date.today() + timedelta(days=400))


def post(*records, tool=TOOL, **options):
    return api.add(tool, bytearray(json.dumps({"patients": records} | options), "utf-8"), "a test")


def with_regnr(count):
    frame = patients(count, hazard=3)
    return frame.drop(columns="patient_id").assign(RegNr=range(52_001, 52_001 + count))


def test_the_page_stops_before_storing_without_ids_and_can_undo():
    page = Page("cases", "Add a file").upload(with_regnr(394).to_csv(index=False))
    assert page.widget("Patient identifier").value == "RegNr"
    page.set("Patient identifier", 0).press("Confirm")
    assert page.widget("Store these 394").disabled and "no patient ID" in page.text
    assert "Columns not read: RegNr" in page.text
    page.set("Store them without IDs", True).press("Store these 394")
    page.press("Change the mapping").set("Patient identifier", "RegNr").press("Confirm")
    page.press("Store these 394")
    assert "stored already, without their IDs" in page.text and status(TOOL).cases == 394
    page.open("Undo").set("Import", 1).press("Undo import 1")
    assert "394 removed" in page.text and not status(TOOL).cases
    page.open("Add a file").press("Store these 394").press("Store these 394")
    assert "0 added, 0 updated, 394 already" in page.text
    assert {row["patient_id"] for row in case_records(TOOL)} == set(map(str, range(52_001, 52_395)))


def test_the_id_is_asked_for_in_plain_view_when_no_column_looks_like_one():
    page = Page("cases", "Add a file")
    page.upload(patients(5).drop(columns="patient_id").to_csv(index=False))
    folded = [box.label for expander in page.app.expander for box in expander.selectbox]
    assert folded and page.widget("Patient identifier").label not in folded


def test_a_program_is_stopped_by_a_column_that_looks_like_the_id(cli, write):
    frame = with_regnr(30)
    file = write(frame.to_csv(index=False))
    refused = cli("cases", "add", TOOL, file)
    assert refused.exit_code == 2 and "'RegNr' looks like it" in refused.stderr
    with pytest.raises(ValueError, match="'RegNr' looks like it"):
        post(*frame.to_dict("records"))
    mapping = write(cli("mapping", TOOL, file).stdout, "mapping.json")
    added = cli("cases", "add", TOOL, file, "--mapping", mapping)
    assert "30 added" in added.stdout and "30 rows made 30 patients, told apart by" in added.stderr


def test_a_person_at_a_terminal_is_asked_first(write, monkeypatch):
    from click.testing import CliRunner

    from core.cli import main

    def answer(text, *words):
        return CliRunner().invoke(main, ["cases", *map(str, words)], input=text)

    monkeypatch.setattr("core.cli.cases._can_ask", lambda: True)
    post(CASE)
    unnamed = write(patients(5).drop(columns="patient_id").to_csv(index=False))
    assert "no patient ID" in answer("n\n", "add", TOOL, unnamed).stderr
    assert "age 67" in answer("n\n", "delete", TOOL, "a7").stderr and status(TOOL).cases == 1
    answer("y\n", "delete", TOOL, "a7")
    assert not status(TOOL).cases


def test_an_id_and_follow_up_update_a_case_whichever_model_is_active(cli, write):
    post(*(CASE | {"patient_id": name} for name in "ABCD"))
    keep_model_needing_msi("with-msi")
    versions.activate(TOOL, "with-msi", "a test")
    assert post({"patient_id": "A", "time_months": 20, "event": 1}).updated == 1
    cli("cases", "add", TOOL, write("patient_id,time_months,event\nB,20,1\n"))
    page = Page("cases", "Update follow-up")
    page.fill({"Patient ID": "C", "When last known": "event", "Or months": "20"}).press("Update")
    assert post(CASE | {"patient_id": "D", "time_months": 20, "event": 1, "cea": "raised"}).updated
    assert status(TOOL).events == 4
    # What is new is still checked.
    reply = post({"patient_id": "A", "msi": "?!x"}, CASE | {"patient_id": "E"})
    assert [each.reason[:12] for each in reply.rejected] == ["msi: '?!x' i", "msi: a value"]


@pytest.mark.parametrize("by", ["page", "command"])
def test_a_correction_leaves_alone_what_is_not_in_the_file(by, cli, write):
    post(CASE)
    [before], text = case_records(TOOL), "patient_id,age,histology,time_months,event\nA7,68,,3,0\n"
    if by == "page":
        page = Page("cases", "Add a file").upload(text).set("Histology", 0)
        page.set("How does the file give", "None").press("Confirm")
        page.set("This is a correction", True).press("Store these")
    else:
        absent = dict.fromkeys(["histology", "time_months", "event"])
        saved = write(json.dumps({"format_version": 1, "tool": TOOL, "columns": absent}), "m.json")
        cli("cases", "add", TOOL, write(text), "--mapping", saved, "--correct")
    assert case_records(TOOL) == [before | {"age": "68"}]


def test_a_correction_of_one_answer_erases_no_score():
    man = {"patient_id": "M", "treatment": "surgery", "incontinence": 100}
    post(man, tool="quality-of-life")
    post({"patient_id": "M", "q1": 5}, tool="quality-of-life", correct=True)
    [row] = case_records("quality-of-life")
    assert (row["incontinence"], row["q1"]) == ("100", "5")


def test_a_date_retyped_as_one_in_the_future_is_refused():
    page = Page("cases").fill(
        FORM | {"Date of diagnosis": "2020-01-25", "When last known": "event"}
    )
    for typed, cause in (
        (FUTURE, "the date is in the future"),
        ("2021-02-30", "'2021-02-30' is not"),
        ("3/4/2021", "day and month cannot be told apart"),
        ("2019-01-01", "it is before Date of diagnosis"),
    ):
        page.set("Date of the event", "2021-03-01").set("Date of the event", typed).press("Store")
        assert f"Date of the event or last contact: {cause}" in page.text
        assert not case_records(TOOL)
    page.set("Date of the event", "25 Jan 2021").press("Store")
    assert case_records(TOOL)[0]["time_months"].startswith("12.02")
    assert page.said("success") == ["The case was stored."] and not page.widget("Patient ID").value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("2020-06-25", "follow-up is shorter"), ("3/4/2022", "day and month cannot be told apart")],
)
def test_an_updates_fault_is_marked_at_the_date_that_was_typed(typed, cause):
    post(CASE)
    page = Page("cases", "Update follow-up")
    page.fill({"Patient ID": "A7", "When last known": "none", "Date of the event": typed})
    mark, _ = page.press("Update the case").said("error")
    assert mark.startswith(f"Date of the event or last contact: {cause}")
    assert not page.set("Date of the event", "2022-04-23").said("error")


def test_a_file_with_no_row_to_store_says_why_and_cannot_be_confirmed():
    page = Page("cases", "Add a file")
    page.upload(
        "patient_id,age,sex,stage,site,Found,last_contact_date,event\n"
        "B8,60,m,I,colon,2020-01-24,2022-01-24,0\n"
    )
    assert "No row can be stored. Row 2: diagnosis_date" in page.text
    assert page.widget("Confirm").disabled
    page.set("Date of diagnosis", "Found").press("Confirm").press("Store these")
    assert len(case_records(TOOL)) == 1


def test_the_message_after_storing_counts_the_rejected_rows_and_gives_a_cause():
    page = Page("cases", "Add a file")
    page.upload(
        "patient_id,age,sex,stage,site,time_months,event\n"
        "A,60,m,I,colon,5,0\nB,61,m,II,colon,6,1\nC,62,f,I,rectum,7,0\n"
    )
    page.set("Stage", 0).press("Confirm").press("Store these")
    [said] = page.said("warning")
    assert "3 rows rejected. Row 2: stage: a value is required." in said
    assert "as no input is read from them: stage." in said and not case_records(TOOL)


def test_an_update_cannot_end_in_the_future():
    post(CASE)
    for end in ({"last_contact_date": FUTURE}, {"time_months": 600}):
        [rejected] = post({"patient_id": "A7", "event": 1} | end).rejected
        assert "in the future" in rejected.reason


def test_a_file_of_id_last_contact_and_event_is_accepted_on_the_page():
    post(CASE)
    page = Page("cases", "Add a file")
    page.upload("patient_id,last_contact_date,event\nA7,2022-01-24,1\nB8,2022-01-24,0\n")
    assert "scores nobody" not in page.text and "Needed to score" not in page.text
    page.press("Confirm").press("Store these")
    [row] = case_records(TOOL)
    assert "0 added, 1 updated" in page.text and row["event"] == "1"
    assert float(row["time_months"]) == pytest.approx(730 / 30.4375)


def test_a_repeated_patient_is_stored_once_or_rejected(cli, write):
    text = "mrn,age,sex,stage,site,ward,time_months,event\n"
    text += (
        "1,60,m,I,colon,a,5,0\n1,60,m,I,colon,a,5,0\n2,60,m,I,colon,a,5,0\n2,60,m,I,colon,b,5,0\n"
    )
    added = cli("cases", "add", TOOL, write(text), "--keep", "ward")
    assert "4 rows made 2 patients" in added.stderr and "which disagree" in added.stderr
    assert [row["patient_id"] for row in case_records(TOOL)] == ["1"]


def test_every_missing_value_is_marked_by_its_label_until_it_is_given():
    page = Page("cases").fill({"Sex": "male", "Site": "colon"}).press("Store the case")
    assert [text.partition(":")[0] for text in page.said("error")] == [
        "Patient ID",
        "Age at diagnosis",
        "Stage",
        "Or months of follow-up",
        "Nothing was changed. Check",
    ]
    assert "Stage" not in page.set("Stage", "III").text


def test_a_deletion_shows_the_case_and_waits_to_be_confirmed(monkeypatch):
    post(CASE, CASE | {"patient_id": "B8"})
    page = Page("cases", "Delete").set("Patient ID", "a7").press("Find the case")
    assert page.app.dataframe[0].value["age"].tolist() == ["67"] and status(TOOL).cases == 2
    assert not [each for each in page.set("Patient ID", "B8").app.button if "good" in each.label]
    monkeypatch.setattr("pages.widgets.case_forms.is_steward", lambda: False)
    assert "Case B8 was stored on" in page.press("Find the case").text and not page.app.dataframe
    page.press("Delete the case for good")
    assert [row["patient_id"] for row in case_records(TOOL)] == ["A7"]
