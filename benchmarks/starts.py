"""Start the server many times, with requests arriving at varied moments. All must be served.

Exits with 1 if any start fails.
"""

import os
import random
import secrets
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from core.store.database import open_engine
from tests.hospital import ONCURVE, client_of
from tests.support import serving
from tests.tab import Tab

_LATEST_SECONDS = 1.0
_PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}


def page(server):
    with Tab(server.url) as tab:
        tab.open("colorectal").enter(**_PATIENT)
        tab.component("oncurve_result")


def health(server):
    with client_of(server) as client:
        client.get("/api/v1/health").raise_for_status()


def prediction(server):
    with client_of(server) as client:
        reply = client.post("/api/v1/colorectal/predict", json={"patients": [_PATIENT]})
    assert 0 < reply.raise_for_status().json()["results"][0]["survival_60m"] < 1


def failures_of_a_start(delays, database):
    """`delays` gives each request's seconds after the port first answers."""
    with TemporaryDirectory() as home:
        if database:
            shutil.copy(database, home)
        with serving(ONCURVE, Path(home)) as server, ThreadPoolExecutor(len(delays)) as pool:

            def send(request):
                time.sleep(delays[request])
                request(server)

            sent = {request.__name__: pool.submit(send, request) for request in delays}
            found = [f"{name}: {s.exception()!r}" for name, s in sent.items() if s.exception()]
            return found + ["a fault in the log"] * ("Traceback" in server.log.read_text())


@click.command(help=__doc__)
@click.option("--starts", default=200, show_default=True)
@click.option("--seed", default=secrets.randbelow(10**6), help="By default, a new one.")
@click.option("--at-once", default=os.cpu_count(), help="By default, one server for each core.")
def main(starts, seed, at_once):
    os.environ.pop("ONCURVE_DATABASE_URL", None)
    chance, served = random.Random(seed), 0
    # Most come early, when the server is still importing.
    delays = [
        {ask: _LATEST_SECONDS * chance.random() ** 2 for ask in (page, health, prediction)}
        for _ in range(starts)
    ]
    with TemporaryDirectory() as site, ThreadPoolExecutor(at_once) as pool:
        open_engine(database := Path(site) / "oncurve.sqlite3").dispose()
        results = pool.map(failures_of_a_start, delays, cycle([None, database]))
        for start, failures in enumerate(results, 1):
            served += not failures
            for failure in failures:
                print(f"Start {start}, {failure}", flush=True)
    print(f"Seed {seed}: {served} of {starts} starts served every request.")
    sys.exit(served < starts)


if __name__ == "__main__":
    main()
