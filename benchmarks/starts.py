"""Start the server many times, with requests arriving at varied moments. All must be served.

Exits with 1 if any start fails.
"""

import os
import random
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor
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


def failures_of_a_start(delays, has_database):
    """`delays` gives each request's seconds after the port first answers."""
    with TemporaryDirectory() as home:
        if has_database:
            open_engine(Path(home) / "oncurve.sqlite3").dispose()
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
def main(starts, seed):
    os.environ.pop("ONCURVE_DATABASE_URL", None)
    chance, served = random.Random(seed), 0
    for start in range(starts):
        # Most come early, when the server is still importing.
        delays = {ask: _LATEST_SECONDS * chance.random() ** 2 for ask in (page, health, prediction)}
        failures = failures_of_a_start(delays, has_database=start % 2)
        served += not failures
        for failure in failures:
            print(f"Start {start + 1}, {failure}", flush=True)
    print(f"Seed {seed}: {served} of {starts} starts served every request.")
    sys.exit(served < starts)


if __name__ == "__main__":
    main()
