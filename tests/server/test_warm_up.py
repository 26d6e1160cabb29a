"""Requests that arrive while the server is still importing."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from starlette.responses import Response

from core.api.gate import WarmUpFirst
from core.paths import ROOT
from core.store import tokens
from core.store.database import writing
from core.store.users import User
from tests.hospital import PAGE, client_of, sign_in_settings
from tests.support import free_port, running
from tests.tab import Tab

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}


def open_page(server, session):
    with Tab(server.url, session) as tab:
        return tab.open("colorectal").find("Age")[0].label


@pytest.mark.parametrize("has_sign_in", [False, True])
def test_no_request_imports_beside_the_warm_up(has_sign_in, provider, site_home):
    site_home.mkdir()
    port, env, session = free_port(), {}, {}
    if has_sign_in:
        env = sign_in_settings(provider.url, f"http://127.0.0.1:{port}")
        with writing() as db:
            secret = tokens.open_session(db, User("early", "clinician"), timedelta(hours=1))
        session = {"Cookie": f"oncurve={secret}"}
    script = Path(__file__).with_name("stalled_server.py")
    command = [sys.executable, script, "run", ROOT / "app.py", f"--server.port={port}"]
    with (
        ThreadPoolExecutor(6) as pool,
        running(command, port, site_home, env) as server,
        client_of(server, session) as client,
    ):
        deadline = time.monotonic() + 90
        while not (site_home / "stalled").exists():
            assert time.monotonic() < deadline, server.log.read_text()
            time.sleep(0.02)
        page = pool.submit(open_page, server, session)
        calls = [
            pool.submit(client.get, "/api/v1/health"),
            pool.submit(client.post, "/api/v1/colorectal/predict", json={"patients": [PATIENT]}),
            pool.submit(client.get, "/auth/signed-out"),
            pool.submit(client.get, "/", headers=PAGE | {"Host": "other.test"}),
        ]
        if not has_sign_in:
            assert client.get("/colorectal").status_code == 200
        # Time for them to arrive. Should one be late, the test proves less, but does not fail.
        wait([page, *calls], timeout=1)
        (site_home / "go").touch()
        assert page.result().startswith("Age")
        assert [call.result().status_code for call in calls] == [200, 200, 200, 403]
    assert not (site_home / "intruders").exists(), (site_home / "intruders").read_text()
    assert "Traceback" not in server.log.read_text()


def test_a_server_that_could_not_warm_up_is_not_healthy():
    def broken():
        raise ImportError

    client = TestClient(WarmUpFirst(Response(), broken, False), raise_server_exceptions=False)
    assert client.get("/api/v1/health").status_code == 500
