import os
import shutil
import sys
import uuid
from pathlib import Path

import pytest

from tests.support import serving

ROOT = Path(__file__).resolve().parent.parent
# No test may touch a real site.
for variable in ("ONCURVE_DATABASE_URL", "ONCURVE_SCHEDULER"):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("ONCURVE_PUBLIC_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are not here; set ONCURVE_PUBLIC_DATA to their folder")
    return folder


@pytest.fixture(autouse=True)
def site_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ONCURVE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def postgres_url():
    """A new, empty database on the test server."""
    if not (address := os.environ.get("ONCURVE_TEST_POSTGRES")):
        pytest.skip("set ONCURVE_TEST_POSTGRES to the URL of a PostgreSQL server for tests")
    import psycopg
    from sqlalchemy import make_url

    name = f"oncurve_test_{uuid.uuid4().hex}"
    with psycopg.connect(address, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield make_url(address).set(database=name).render_as_string(hide_password=False)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("ONCURVE_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture
def cli():
    from click.testing import CliRunner

    from core.cli import main

    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def tool_data(tmp_path, monkeypatch):
    """A copy of the tools' data files, which this process reads in place of the product's."""
    from core.tools import folders
    from core.workflows import catalogue

    code = shutil.ignore_patterns("*.py", "__pycache__")
    copy = shutil.copytree(folders.TOOLS, tmp_path / "tools", ignore=code)
    monkeypatch.setattr(folders, "TOOLS", copy)
    yield copy
    catalogue._load_shipped.cache_clear()


@pytest.fixture
def invented(tool_data):
    """With the files of tests/invented added. Gives that of the colorectal model `invented`."""
    shutil.copytree(ROOT / "tests" / "invented", tool_data, dirs_exist_ok=True)
    return tool_data / "colorectal" / "models" / "invented.toml"


@pytest.fixture
def write(tmp_path):
    def write(content, name="patients.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving([sys.executable, "-m", "oncurve"], tmp_path_factory.mktemp("site")) as running:
        yield running
