"""Windows cannot delete a file that is open, so a temporary database must be closed first."""

import shutil
from pathlib import Path

import psutil
import pytest

from core.store.database import writing
from tests.site import keep_copy


@pytest.fixture
def open_when_deleted(monkeypatch):
    """For each folder that is deleted, its files that were still open."""
    found, delete = [], shutil.rmtree

    def checked(folder, **options):
        files = [Path(file.path) for file in psutil.Process().open_files()]
        found.append([file.name for file in files if file.is_relative_to(Path(folder).resolve())])
        delete(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", checked)
    return found


def test_backing_up_and_restoring_close_their_copy_however_they_end(
    cli, tmp_path, write, open_when_deleted, monkeypatch
):
    keep_copy("ours")
    monkeypatch.setattr("core.store.backup._ROWS_AT_ONCE", 1)
    keep_copy("later")
    backup = tmp_path / "whole"
    assert cli("backup", backup).exit_code == 0
    assert cli("restore", backup, "--replace").exit_code == 0
    assert "would erase" in cli("restore", backup).stderr
    for bad in (write("", "empty"), write(backup.read_bytes()[:30_000], "cut")):
        assert "not a usable backup" in cli("restore", bad).stderr
    with writing() as db:
        db.exec_driver_sql("ALTER TABLE models RENAME COLUMN name TO lost")
    assert cli("restore", backup, "--replace").exit_code == 2
    assert cli("backup", tmp_path / "failed").exit_code == 2
    assert open_when_deleted == [[]] * 7
