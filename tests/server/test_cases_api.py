import pytest

from core.api.bodies import CasesRequest, DeleteRequest
from core.store import audit
from core.store.database import reading
from core.workflows.cases.stored import case_records
from tests.hospital import client_of

URL = "/api/v1/colorectal/cases"
CASE = {"age": 70, "sex": "female", "stage": "II", "site": "colon", "time_months": 20, "event": 0}


@pytest.fixture
def post(site, callers, monkeypatch):
    """As a clinician's token. This process reads the server's database."""
    monkeypatch.setenv("ONCURVE_HOME", str(site.home))
    with client_of(site, callers["clinician token"]) as client:
        yield lambda body, path="": client.post(URL + path, json=body).json()
        if stored := [row["patient_id"] for row in case_records("colorectal")]:
            client.post(f"{URL}/delete", json={"patient_ids": stored})


def counts(reply):
    return reply["added"], reply["updated"], reply["unchanged"]


def test_the_documents_examples_add_update_and_delete_a_case(post):
    new, later = CasesRequest.examples.values()
    assert counts(post(new)) == (1, 0, 0)
    assert counts(post({"cases": new["patients"]})) == (0, 0, 1)
    assert counts(post(later)) == (0, 1, 0)
    (stored,) = case_records("colorectal")
    assert (stored["age"], stored["time_months"], stored["event"]) == ("67", "31", "1")
    (deletion,) = DeleteRequest.examples.values()
    assert [post(deletion, "/delete")["deleted"] for _ in range(2)] == [1, 0]
    with reading() as db:
        assert audit.entries(db, "colorectal")[0].who.startswith("records (token ")


def test_a_bad_row_is_named_and_a_conflict_needs_correct(post):
    reply = post({"patients": [CASE | {"patient_id": 7}, CASE | {"patient_id": 8, "stage": "V"}]})
    (rejected,) = reply["rejected"]
    assert reply["added"] == 1 and rejected["row"] == 2 and "stage" in rejected["reason"]
    shorter = {"patients": [CASE | {"patient_id": "7", "time_months": 2}]}
    assert post(shorter)["rejected"] and case_records("colorectal")[0]["time_months"] == "20"
    assert counts(post(shorter | {"correct": True})) == (0, 1, 0)
    assert post({"patient_ids": [7]}, "/delete") == {"deleted": 1}
    assert "patients" in post({})["detail"] and "cases" in post(shorter | {"cases": []})["detail"]


def test_another_event_coding_must_be_stated(post):
    coded = [CASE | {"patient_id": f"c{event}", "event": event} for event in (1, 2)]
    assert "event" in post({"patients": coded})["detail"] and not case_records("colorectal")
    post({"patients": coded, "event_values": [2]})
    assert [row["event"] for row in case_records("colorectal")] == ["0", "1"]


def test_a_steward_pages_through_the_cases(post, site, callers):
    names = [f"p{number}" for number in range(4)]
    post({"patients": [CASE | {"patient_id": name} for name in names]})
    with client_of(site, callers["steward token"]) as client:
        pages = [client.get(URL, params={"offset": at, "limit": 2}).json() for at in (0, 2)]
        assert client.get(f"{URL}/status").json()["cases"] == 4
        assert "limit: " in client.get(URL, params={"limit": 0}).json()["detail"]
    assert [page["next_offset"] for page in pages] == [2, None]
    assert [row["patient_id"] for page in pages for row in page["patients"]] == names
