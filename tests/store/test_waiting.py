"""A long import or backup holds up nobody who only reads, and a backup holds up nobody."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager

import httpx

from core.api import writers
from core.api.rest import api
from core.store import cases, database, location
from core.store.users import User
from core.workflows.cases.stored import case_records, delete_cases
from tests.site import add_patients, patients

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}
# More than the server has threads, or PostgreSQL's pool has connections.
POSTS = 50
_READER = """
from core.store import cases, database
with database.reading() as db:
    print(cases.size(db, "colorectal")[0], flush=True)
    input()
"""


async def as_clinician(scope, receive, send):
    await api(scope | {"user": User("a test", "clinician")}, receive, send)


async def post_during_an_import():
    transport = httpx.ASGITransport(as_clinician)
    async with httpx.AsyncClient(transport=transport, base_url="http://test/v1") as client:
        with database.transaction(database._site_engine(), writes=True):
            case = PATIENT | {"time_months": 3, "event": 0}
            bodies = [{"patients": [case | {"patient_id": f"P{n}"}]} for n in range(POSTS)]
            posts = [asyncio.create_task(client.post("colorectal/cases", json=b)) for b in bodies]
            async with asyncio.timeout(120):
                while not (
                    writers._THREADS.statistics().tasks_waiting and database._writers_turn.locked()
                ):
                    await asyncio.sleep(0.02)
                reply = await client.post("colorectal/predict", json={"patients": [PATIENT]})
                assert reply.is_success and (await client.get("health")).is_success
            assert not any(post.done() for post in posts)
        assert [reply.json()["added"] for reply in await asyncio.gather(*posts)] == [1] * POSTS


def test_waiting_posts_leave_readers_their_threads_and_connections(each_database):
    asyncio.run(post_during_an_import())
    assert len(case_records("colorectal")) == POSTS


@contextmanager
def backup_under_way():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _READER], **pipes) as reader:
        assert reader.stdout.readline() == "3\n"
        yield
        reader.communicate("\n")


def on_disk():
    # By another process, because closing a file here would drop SQLite's locks on it.
    files = location.home().glob("oncurve.sqlite3*")
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


def test_a_case_deleted_during_a_backup_holds_up_nobody_and_is_erased_after_it():
    add_patients(patients(3).assign(patient_id=["A", "B", "a-rare-word"]))
    with backup_under_way():
        assert delete_cases("colorectal", ["a-rare-word"], "a test") == 1
        assert add_patients(patients(1)).added == 1
        with database.reading() as db:
            assert cases.size(db, "colorectal")[0] == 3
        assert b"a-rare-word" in on_disk()
    database._eraser.submit(print).result()
    assert b"a-rare-word" not in on_disk().lower()
