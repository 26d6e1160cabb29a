"""The manual's nginx block, in front of two processes."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from core.paths import ROOT
from tests.hospital import hospital, sign_in
from tests.tab import Tab

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
# The test's own additions: a route that gives up quickly, and a view of the other side.
PROBES = """
    add_header X-Process $upstream_addr always;
    add_header X-Connection $upstream_http_connection always;
    location = /impatient { proxy_pass http://oncurve; proxy_read_timeout 100ms;
                            proxy_next_upstream off; }
    location / {"""


def configuration(folder, port, processes):
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    block = re.search(r"```nginx\n(.*?)```", manual, re.S)[1]
    for written, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/oncurve": str(folder),
        "127.0.0.1:8501": processes[0].url.removeprefix("http://"),
        "127.0.0.1:8502": processes[1].url.removeprefix("http://"),
        "\n    location / {": PROBES,
    }.items():
        assert written in block
        block = block.replace(written, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    return (
        f"daemon off; master_process off; pid {folder / 'pid'}; error_log stderr; events {{}}"
        f"http {{ access_log off; {scratch}\n{block}}}"
    )


@contextmanager
def nginx(folder, port, processes):
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out chain.pem -days 1 "
        "-subj /CN=oncurve -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(configuration(folder, port, processes))
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as proxy:
        try:
            while not is_listening(port):
                assert proxy.poll() is None
                time.sleep(0.05)
            yield
        finally:
            proxy.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_a_tab_keeps_its_process_until_that_is_gone(provider, tmp_path, monkeypatch):
    provider.enrol("analyst", roles=["steward"])
    with ExitStack() as stack:
        # Held until nginx starts, so that neither process is given this port.
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            port = reserved.getsockname()[1]
            url = f"https://127.0.0.1:{port}"
            both = [
                stack.enter_context(hospital(provider, tmp_path, ONCURVE_URL=url)) for _ in "12"
            ]
        stack.enter_context(nginx(tmp_path, port, both))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "chain.pem"))
        trust = ssl.create_default_context()
        client = stack.enter_context(
            httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60)
        )
        assert sign_in(client, "analyst", "/lung").headers["location"] == f"{url}/lung"
        poll = client.get("/auth/session")
        own, other = sorted(both, key=lambda one: not one.url.endswith(poll.headers["x-process"]))
        # A connection that is never used twice cannot be closed just as a poll arrives on it.
        assert poll.status_code == 204 and poll.headers.get("x-connection") == "close"

        client.get("/_stcore/health")
        client.headers["X-Xsrftoken"] = client.cookies["_streamlit_xsrf"]
        with Tab(url, {"Cookie": poll.request.headers["cookie"]}) as tab:
            upload = f"/_stcore/upload_file/{tab.open().session}/file"
            os.kill(own.pid, signal.SIGSTOP)
            assert client.get("/impatient").status_code == 504
            os.kill(own.pid, signal.SIGCONT)
            assert client.put(upload, files={"file": b"age\n" * 500_000}).status_code == 204

        os.kill(own.pid, signal.SIGKILL)
        os.waitid(os.P_PID, own.pid, os.WEXITED | os.WNOWAIT)
        poll = client.get("/auth/session")
        assert poll.status_code == 204 and other.url.endswith(poll.headers["x-process"].split()[-1])
        assert "You are signed out" in client.post("/auth/sign-out", follow_redirects=True).text
