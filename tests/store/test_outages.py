"""PostgreSQL behind a relay, which freezes it or takes it away."""

import os
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import make_url

from core.api.rest import api
from core.errors import OutageError
from core.store import database, jobs, postgresql
from core.workflows import versions, worker
from core.workflows.catalogue import catalogue
from core.workflows.jobs import jobs_of
from tests.relay import relay_to
from tests.site import keep_copy, local_copy

BODY = {"patients": [{"age": 67, "sex": "male", "stage": "III", "site": "colon"}]}


@pytest.fixture
def relay(postgres_url, monkeypatch):
    with psycopg.connect(postgres_url) as direct:
        port = direct.info.port
    with relay_to(f"//127.0.0.1:{port}") as relay:
        url = make_url(postgres_url).set(host="127.0.0.1", port=relay.server_address[1])
        monkeypatch.setenv("ONCURVE_DATABASE_URL", url.render_as_string(hide_password=False))
        yield relay


@pytest.fixture
def back_after_a_failure(relay, monkeypatch):
    """The outages that were met."""
    met, failure = [], postgresql.failure

    def note_and_mend(error):
        met.append(error)
        relay.mend()
        return failure(error)

    monkeypatch.setattr(postgresql, "failure", note_and_mend)
    return met


def test_a_frozen_server_gives_503_on_open_connections_too(relay, caplog):
    keep_copy("ours")
    client = TestClient(api)
    with database.reading(is_urgent=True) as under_way:
        assert client.get("/v1/health").is_success
        relay.stall()
        with ThreadPoolExecutor() as pool:
            replies = [
                pool.submit(client.get, "/v1/health"),
                pool.submit(client.post, "/v1/colorectal/predict", json=BODY),
            ]
            with pytest.raises(OutageError), database._failures_told(under_way.engine):
                under_way.exec_driver_sql("SELECT 1")
            under_way.rollback()
            replies = [reply.result() for reply in replies]
    assert [reply.status_code for reply in replies] == [503, 503]
    said = caplog.text + "".join(reply.text for reply in replies)
    assert "timeout expired" in said
    assert "127.0.0.1" not in said and str(relay.server_address[1]) not in said
    relay.mend()
    assert client.post("/v1/colorectal/predict", json=BODY).is_success


def test_a_long_query_is_no_frozen_server(relay, monkeypatch):
    catalogue("colorectal")
    monkeypatch.setattr(postgresql, "_ANSWER_SECONDS", 0.5)
    for opened in (database.reading, database.writing):
        with opened() as db:
            db.exec_driver_sql("SELECT pg_sleep(0.7)")
    with pytest.raises(OutageError), database.reading(is_urgent=True) as db:
        db.exec_driver_sql("SELECT pg_sleep(30)")


@pytest.mark.parametrize("succeeds", [True, False])
def test_a_job_that_ends_in_an_outage_is_recorded_afterwards(
    succeeds, relay, back_after_a_failure, monkeypatch
):
    def save(db):
        versions.add_model(db, *local_copy("ours"), "a test", None)
        return "Saved."

    def train(*_):
        relay.cut()
        return save if succeeds else float("P0001, 67, male")

    monkeypatch.setattr(worker, "_train", train)
    monkeypatch.setattr(worker, "_report", lambda *_: None)
    monkeypatch.setattr(os, "nice", lambda _: None)
    with database.writing() as db:
        number = jobs.add(db, "colorectal", "ours", "a test")
    worker.work(number, "a request", None)
    [job] = jobs_of("colorectal")
    assert back_after_a_failure and job.state == ("done" if succeeds else "failed")
    assert ("ours" in catalogue("colorectal").stored) == succeeds and "P0001" not in job.message


def test_a_training_in_the_foreground_outlasts_a_restart(relay, back_after_a_failure):
    catalogue("colorectal")
    relay.cut()
    versions.keep_trained(*local_copy("ours"), "a test", None)
    assert back_after_a_failure and "ours" in catalogue("colorectal").stored
