"""Start a real server and a real browser. The page benchmark uses these too."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

CHROMIUM = (
    os.environ.get("ONCURVE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@dataclass
class Server:
    url: str
    home: Path
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, home):
    env = os.environ | {"ONCURVE_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true"}
    server = Server(f"http://127.0.0.1:{port}", home, home / f"server-{port}.log")
    with server.log.open("w") as log:
        process = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while not _answers(server.url):
            assert process.poll() is None and time.monotonic() < deadline, server.log.read_text()
            time.sleep(0.05)
        yield server
    finally:
        process.kill()
        process.wait()


def serving(oncurve, home, *options):
    port = free_port()
    return running([*oncurve, "serve", "--port", str(port), *options], port, home)


def _answers(url):
    try:
        return httpx.get(f"{url}/_stcore/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
