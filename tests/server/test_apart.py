"""Heavy work runs in a worker, under limits, and gives what it would give in the server."""

import json
import os
import subprocess
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest
from fastapi.testclient import TestClient

from core.api import bodies, predictions, rest
from core.errors import BusyError, InputError
from core.parallel import apart
from core.parallel.apart import run_apart, stream_apart
from core.patients.files import read_bytes, read_upload
from core.patients.workbook import SeveralSheetsError
from tests import workbooks
from tests.analyst_pages import Page

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}
client = TestClient(rest.api)


def test_a_worker_is_another_process_of_lower_priority():
    worker = psutil.Process(run_apart(os.getpid))
    assert worker.pid != os.getpid() and worker.nice() > psutil.Process().nice()


@pytest.mark.parametrize("texts", [["é", "f"], [" a ", "", "007"], ["long" * 20, ""], []])
def test_a_result_shares_the_columns_that_it_was_made_from(texts):
    ids, names = np.array(["a", "b"], object), np.array(texts, "T")
    same, again, new = run_apart(lambda: (ids, ids, names[::-1]))
    assert same is ids is again and new.tolist() == texts[::-1] and new.dtype == names.dtype


@pytest.mark.parametrize(
    ("task", "megabytes", "seconds", "cause"),
    [
        (lambda: (b"x" * 200_000_000, time.sleep(60)), 100, 60, "needs over 100 MB"),
        (partial(time.sleep, 60), 100, 0.06, "takes over 0.001 minutes"),
        (partial(os._exit, 1), 100, 60, "was cut short"),
    ],
)
def test_work_past_a_limit_is_stopped_and_the_next_is_done(
    task, megabytes, seconds, cause, monkeypatch
):
    worker = psutil.Process(run_apart(os.getpid))
    with monkeypatch.context() as patch, pytest.raises(InputError, match=cause):
        patch.setattr(apart, "MOST_SECONDS", seconds)
        run_apart(task, megabytes)
    assert not psutil.wait_procs([worker], 30)[1] or worker.status() == psutil.STATUS_ZOMBIE
    assert run_apart(os.getpid) != worker.pid


def test_a_worker_that_was_killed_while_idle_costs_the_next_task_nothing():
    worker = psutil.Process(run_apart(os.getpid))
    worker.kill()
    assert run_apart(os.getpid) != worker.pid


def test_a_training_outlives_the_worker_that_started_it():
    command = [sys.executable, "-c", "import time; time.sleep(60)"]
    training = psutil.Process(run_apart(lambda: subprocess.Popen(command).pid))
    with pytest.raises(InputError, match="needs over"):
        run_apart(lambda: (b"x" * 50_000_000, time.sleep(60)), megabytes=10)
    run_apart(os.getpid)
    assert training.status() != psutil.STATUS_ZOMBIE
    training.kill()


def test_a_worker_that_has_grown_still_gives_its_last_part():
    def parts():
        large = b"x" * 350_000_000
        time.sleep(1.1)
        yield large[:1]
        yield large[-1:]

    assert list(stream_apart(parts)) == [b"x", b"x"]


def test_a_refusal_arrives_whole_and_a_fault_quotes_no_patient(caplog):
    def second_sheet(book, _):
        book.add_worksheet("More").write_row(0, 0, workbooks.ROWS[0])

    data = workbooks.workbook_with(second_sheet)
    with pytest.raises(SeveralSheetsError, match=r"^a\.xlsx: several sheets") as refusal:
        read_upload(data, partial(read_bytes, "a.xlsx", data, PATIENT))
    assert refusal.value.sheets == ["Patients", "More"]
    name = "Doe"
    with pytest.raises(RuntimeError) as fault:
        run_apart(lambda: float(name))
    assert "ValueError" in caplog.text and "in <lambda>" in caplog.text
    assert name not in caplog.text + str(fault.value)


def test_only_a_little_plain_text_is_read_in_the_server():
    assert read_upload(b"age,sex\n67,male\n", os.getpid) == os.getpid()
    for data in (workbooks.stray_cell("F3"), b"a," * 1000 + b"\n" * 1000, b"1\n" * 600_000):
        assert read_upload(data, os.getpid) != os.getpid()


def test_with_every_worker_taken_a_large_call_is_put_off_and_a_small_one_is_not(monkeypatch):
    monkeypatch.setattr(apart, "_WAIT_SECONDS", 0)
    streams = [stream_apart(lambda: iter([b"a", b"b"])) for _ in range(apart.WORKERS)]
    assert list(map(next, streams)) == [b"a"] * apart.WORKERS
    with pytest.raises(BusyError):
        run_apart(os.getpid)
    for size, status in ((1, 200), (20_000, 503)):
        reply = client.post("/v1/colorectal/predict", json={"patients": [PATIENT] * size})
        assert reply.status_code == status
    assert list(streams.pop()) == [b"b"]
    for left_unread in streams:
        left_unread.close()
    assert apart._free.qsize() == apart.WORKERS


def test_a_large_call_gets_the_same_reply_in_parts(monkeypatch):
    patients = [PATIENT | {"age": 10 + number / 4} for number in range(300)]
    body = json.dumps({"patients": patients, "at": list(range(1, 61))})
    post = partial(client.post, "/v1/colorectal/predict")
    small = post(content=body)
    monkeypatch.setattr(bodies, "SMALL_VALUES", 0)
    large, results = post(content=body), small.json()["results"]
    assert "content-length" in small.headers and "content-length" not in large.headers
    assert len(results) * len(results[0]) > 2 * predictions._VALUES_A_PART
    assert [each["age"] for each in results] == [each["age"] for each in patients]
    for ours, theirs in zip(large.json()["results"], results, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-12)
    refused = post(json={"patients": patients, "at": -1})
    assert refused.status_code == 422 and "at: -1 months" in refused.text


def test_a_large_batch_of_cases_is_stored_by_a_worker(monkeypatch):
    monkeypatch.setattr(bodies, "SMALL_BYTES", 0)
    monkeypatch.setattr(rest, "_caller", lambda *_: "steward")
    case = PATIENT | {"patient_id": "A", "time_months": 3, "event": 0}
    assert client.post("/v1/colorectal/cases", json={"patients": [case]}).json()["added"] == 1
    assert client.get("/v1/colorectal/cases/status").json()["cases"] == 1


def test_each_step_of_the_pages_can_be_done_by_a_worker(monkeypatch):
    monkeypatch.setattr("pages.widgets.analyst.results._FEW_ROWS", 0)
    page = Page("own_patients", "Score").press("Try it").press("Confirm").press("Score the")
    assert "patients have a figure" in page.text
    assert page.open("Retrain").widget("Start training")
    cases = "patient_id,age,sex,stage,site,time_months,event\nA,67,male,III,colon,3,0\n"
    page = Page("cases", "Add a file").upload(cases).press("Confirm").press("Store these")
    assert "1 added" in page.text and "IDs that are stored already: **1**" in page.text
    assert not run_apart(lambda: "streamlit" in sys.modules)
