import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, event, select

import oncurve
from core.errors import StoreError
from core.store import location, schema
from core.store.database import open_engine, reading, writing
from core.workflows import versions
from core.workflows.catalogue import catalogue, load_model
from tests.site import keep_copy

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}


def everything():
    with reading() as db:
        tables = (t for t in schema.metadata.sorted_tables if t is not schema.audit)
        return {table.name: db.execute(select(table)).all() for table in tables}


def first_release_tables():
    tables = MetaData()

    @event.listens_for(tables, "column_reflect")
    def for_either_database(_inspector, _table, column):
        column["type"] = column["type"].as_generic()

    backup = Path(__file__).parent / "format_1" / "site.backup"
    released = create_engine(f"sqlite:///file:{backup}?immutable=1&uri=true")
    tables.reflect(released)
    released.dispose()
    return tables


def test_the_migrations_lead_from_the_first_release_to_the_schema(each_database):
    tables = first_release_tables()
    assert "imports" not in tables.tables
    with writing() as db:
        schema.metadata.drop_all(db)
        tables.create_all(db)
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '0001'")
    open_engine(location.database()).dispose()
    with reading() as db:
        assert db.dialect.name == each_database
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []


def test_a_newer_database_is_refused(each_database):
    with writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Oncurve"):
        open_engine(location.database())


def test_a_failed_transaction_leaves_nothing(each_database):
    with pytest.raises(ZeroDivisionError), writing() as db:
        db.execute(schema.settings.insert().values(tool="lung", activates_itself=True))
        raise ZeroDivisionError
    assert everything()["settings"] == []


def test_a_consultation_creates_nothing_and_imports_no_database_library(site_home):
    script = f"import oncurve, sys; oncurve.predict('colorectal', {PATIENT})"
    subprocess.run(
        [sys.executable, "-c", f"{script}; exit('sqlalchemy' in sys.modules)"], check=True
    )
    assert not site_home.exists()


def test_looking_at_a_new_site_creates_nothing(site_home, cli):
    for command in ("cases list", "cases imports lung", "jobs list", "tokens list"):
        assert cli(*command.split()).exit_code == 0
    assert not site_home.exists()


def test_only_its_owner_can_read_the_database(site_home):
    keep_copy("ours")
    assert stat.S_IMODE(location.database().stat().st_mode) == 0o600


def test_a_broken_database_is_an_error_and_not_the_shipped_model(site_home, cli, monkeypatch):
    site_home.mkdir()
    location.database().write_bytes(b"not a database" * 100)
    with pytest.raises(oncurve.InputError, match="database cannot be used"):
        oncurve.predict("colorectal", PATIENT)
    monkeypatch.setenv("ONCURVE_DATABASE_URL", "mysql://name:secret@localhost/x")
    result = cli("models", "list")
    assert result.exit_code == 2 and "must be like" in result.stderr
    assert "secret" not in result.stderr


def test_a_backup_moves_a_site_to_postgresql_and_back(cli, tmp_path, monkeypatch, postgres_url):
    keep_copy("ours", learned_from=["a", "b"])
    versions.activate("colorectal", "ours", "a steward")
    before = everything()
    assert cli("backup", tmp_path / "one").exit_code == 0
    assert "exists already" in cli("backup", tmp_path / "one").stderr

    monkeypatch.setenv("ONCURVE_DATABASE_URL", postgres_url)
    assert cli("restore", tmp_path / "one").exit_code == 0
    assert everything() == before and load_model("colorectal").card.name == "ours"
    keep_copy("later")
    assert "would erase" in cli("restore", tmp_path / "one").stderr
    assert cli("backup", tmp_path / "two").exit_code == 0

    monkeypatch.delenv("ONCURVE_DATABASE_URL")
    assert cli("restore", tmp_path / "two", "--replace").exit_code == 0
    assert list(catalogue("colorectal").stored) == ["ours", "later"]
    assert "a steward: Activated ours" in cli("models", "history").stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "one", "two"]


def test_the_wrong_file_erases_nothing(cli, tmp_path, write):
    keep_copy("ours")
    sqlite3.connect(tmp_path / "other").execute("CREATE TABLE notes (text)").connection.close()
    cli("backup", tmp_path / "whole")
    cut = write((tmp_path / "whole").read_bytes()[:30_000], "cut")
    for file in (write("age\n60\n"), write("", "empty"), tmp_path / "other", cut):
        result = cli("restore", file, "--replace")
        assert result.exit_code == 2 and "not a usable backup" in result.stderr
    assert "ours" in catalogue("colorectal").stored
