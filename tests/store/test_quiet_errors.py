"""No error quotes a stored patient or says where the database is."""

import subprocess
import sys

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import make_url

import oncurve
from core.api.rest import api
from core.errors import StoreError
from core.store import jobs, schema
from core.store.database import writing
from core.workflows import worker
from core.workflows.jobs import jobs_of
from tests.site import add_patients, patients
from tests.support import free_port

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}
NAME = "a-rare-word"
_FAULTY_COMMAND = """
import sys, warnings
from core.cli import main
from core.workflows import predict

def faulty(model, table, *_):
    warnings.warn(str(table.columns))
    raise ValueError(table.columns)
predict.predict = faulty
main(sys.argv[1:])
"""


@pytest.fixture
def everything_said(cli, caplog):
    def ask():
        client = TestClient(api)
        replies = [client.get("/v1/health"), client.get("/v1/colorectal/models")]
        assert [reply.status_code for reply in replies] == [503, 503]
        with pytest.raises(oncurve.InputError) as raised:
            oncurve.predict("colorectal", PATIENT)
        # What a page shows, and all that a traceback would print.
        assert raised.value.__cause__ is None and raised.value.__suppress_context__
        said = [str(raised.value), cli("models", "list").stderr, caplog.text]
        return " ".join([*said, *(reply.text for reply in replies)])

    return ask


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"database": NAME}, "does not exist"),
        ({"username": NAME, "password": NAME}, "authentication failed"),
        ({"host": "127.0.0.1", "port": free_port()}, "Connection refused"),
        ({"query": {NAME: "1"}}, "cannot be used"),
    ],
    ids=["database", "user", "port", "option"],
)
def test_a_failed_connection(wrong, cause, postgres_url, everything_said, monkeypatch):
    url = make_url(postgres_url).set(**wrong)
    monkeypatch.setenv("ONCURVE_DATABASE_URL", url.render_as_string(hide_password=False))
    said = everything_said()
    assert cause in said
    assert not any(part in said for part in (NAME, url.database, "127.0.0.1", "localhost", "port "))


def test_a_folder_that_cannot_be_used(site_home, everything_said):
    (site_home / "oncurve.sqlite3.lock").mkdir(parents=True)
    (site_home / "oncurve.sqlite3").touch()
    said = everything_said()
    assert "ONCURVE_HOME cannot be opened" in said and str(site_home) not in said


def test_a_row_that_the_database_refuses(each_database):
    with pytest.raises(StoreError) as raised, writing() as db:
        db.execute(schema.cases.insert().values(patient_id=NAME, rows=[PATIENT], import_id=NAME))
    assert NAME not in str(raised.value)


@pytest.mark.parametrize("damage", ["CAST(rows || x'ff' AS TEXT)", "rows || '}'"])
def test_a_damaged_case_on_the_command_line_and_in_a_job(damage, cli, tmp_path, monkeypatch):
    add_patients(patients(1).assign(patient_id=NAME))
    with writing() as db:
        db.exec_driver_sql(f"UPDATE cases SET rows = {damage}")
        number = jobs.add(db, "colorectal", "candidate", "a test", (1, 1))
    for command in (("cases", "export", "colorectal"), ("backup", tmp_path / "backup")):
        result = cli(*command)
        assert result.exit_code == 2 and "is damaged" in result.stderr and NAME not in result.output
    monkeypatch.setattr("os.nice", lambda _: None)
    monkeypatch.setattr(worker, "_report", lambda *_: None)
    worker.work(number, None, None)
    [job] = jobs_of("colorectal")
    assert "is damaged" in job.message and NAME not in job.message


def test_a_fault_on_the_command_line(write):
    file = write(patients(1).assign(patient_id=NAME).to_csv(index=False))
    command = [sys.executable, "-c", _FAULTY_COMMAND, "predict", "colorectal", file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and NAME not in done.stderr
    assert all(told in done.stderr for told in ("ValueError", "UserWarning", "predict.py"))
