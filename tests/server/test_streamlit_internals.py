"""What Oncurve needs of Streamlit beyond its documentation, so that an upgrade fails here."""

import re
import socket
import subprocess
import sys
import time
import tomllib
from importlib.resources import files
from pathlib import Path

import httpx
import pytest
from streamlit import config
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.api.downloads import MEDIA
from core.api.gate import is_metrics
from core.paths import ASSETS, ROOT
from pages.widgets.streamlit_internals import files_offered
from tests.support import free_port, running
from tests.tab import Tab


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    port, app = free_port(), Path(__file__).with_name("internals_probe.py")
    options = [f"--server.port={port}", "--server.address=127.0.0.1"]
    options += ["--server.allowedHosts=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", app, *options]
    with (
        running(command, port, tmp_path_factory.mktemp("probe"), {"PYTHONPATH": str(ROOT)}) as up,
        httpx.Client(base_url=up.url, trust_env=False) as client,
    ):
        client.url = up.url
        yield client


def test_a_tab_has_the_session_that_its_browser_is_told(probe):
    with Tab(probe.url) as tab:
        assert f"session: {tab.open().session}\nearlier: None" in tab.text
        assert "place: True" in tab.text


def test_a_tab_that_comes_back_names_its_earlier_session(probe):
    """tests/browser/test_bad_connection.py checks that a real browser names it in this way."""
    with Tab(probe.url, resume="the-last-one") as tab:
        assert "earlier: the-last-one" in tab.open().text


def test_a_tab_is_connected_until_it_closes(probe):
    with Tab(probe.url) as tab:
        path = f"/connected/{tab.open().session}"
        assert probe.get(path).json() is True
    deadline = time.monotonic() + 60
    while probe.get(path).json():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_fragments_run_is_told_from_the_whole_pages(probe):
    with Tab(probe.url) as tab:
        assert "fragment: False" in tab.open().text
        tab.set("Part", bool_value=True)
        assert "fragment: True" in tab.text


def test_a_download_lasts_until_we_sweep(probe):
    def status_after_three_runs(tab, link):
        for _ in range(3):
            tab.open()
        return probe.get(link).status_code

    with Tab(probe.url) as tab:
        assert status_after_three_runs(tab, tab.open().download_link("Save")) == 404
        probe.get("/take_over").raise_for_status()
        link = tab.download_link("Save")
        assert link.startswith(MEDIA) and status_after_three_runs(tab, link) == 200
        for _ in range(2):
            probe.get("/sweep").raise_for_status()
        assert probe.get(link).status_code == 404


def test_streamlit_stops_checking_host_names(probe):
    def open_as_another_host():
        own = socket.create_connection((probe.base_url.host, probe.base_url.port))
        with connect("ws://clinic.test/_stcore/stream", sock=own, proxy=None):
            pass

    with pytest.raises(InvalidStatus):
        open_as_another_host()
    probe.get("/any_host").raise_for_status()
    open_as_another_host()


def test_the_metrics_are_where_the_guard_expects_them(probe):
    assert is_metrics("/_stcore/metrics") and "# EOF" in probe.get("/_stcore/metrics").text


def test_links_are_found_in_messages_but_not_in_text():
    ready = ForwardMsg(backend_operation_response={"deferred_file": {"url": "/media/a"}})
    button = ForwardMsg(delta={"new_element": {"download_button": {"url": "/media/b"}}})
    typed = ForwardMsg(delta={"new_element": {"text": {"body": "/media/c"}}})
    found = [list(files_offered(each.SerializeToString())) for each in (ready, button, typed)]
    assert found == [["/media/a"], ["/media/b"], []]


def test_every_option_that_we_set_exists():
    def names(table, prefix):
        for name, value in table.items():
            is_section = isinstance(value, dict) and name != "trustedUserHeaders"
            yield from names(value, f"{prefix}{name}.") if is_section else [prefix + name]

    ours = set(names(tomllib.loads((ROOT / ".streamlit/config.toml").read_text()), ""))
    assert "runner.postScriptGC" in ours and not ours - config.get_config_options().keys()


def test_every_name_that_we_look_for_is_in_streamlits_page():
    sources = [*ASSETS.glob("*.js"), *ASSETS.glob("*.css"), *(ROOT / "pages").rglob("*.py")]
    ours = "".join(source.read_text(encoding="utf-8") for source in sources)
    names = set(re.findall(r'data-testid\^?="?(\w+)', ours))
    names |= set(re.findall(r"\.(st[A-Z]\w+)", ours))
    names |= set(re.findall(r"data-test-[a-z-]+|data-stale|st-key-", ours))
    scripts = Path(files("streamlit") / "static").rglob("*.js")
    theirs = "".join(script.read_text(encoding="utf-8") for script in scripts)
    written = set(re.findall(r"""["'`.](st[A-Z]\w+|Input\w+|data-[a-z-]+|st-key-)""", theirs))
    assert len(names) > 20 and not names - written


@pytest.mark.parametrize(
    "code",
    ["from streamlit import config", "import streamlit as st; st.runtime", "st._main"],
)
def test_lint_keeps_internals_out_of_other_modules(code):
    lint = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "pages/home.py"]
    found = subprocess.run(lint, input=code, cwd=ROOT, text=True, capture_output=True).stdout
    assert re.search("TID251|SLF001", found)
