"""Undoing an import, and refusing one that would store the same patients twice."""

import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select

from core.errors import InputError
from core.patients.table import Table
from core.store import imports, location, schema
from core.store.database import reading, writing
from core.survival.follow_up import Coding
from core.workflows.cases.adding import add_cases
from core.workflows.cases.status import status
from core.workflows.cases.stored import case_records
from core.workflows.jobs import jobs_of
from tests.site import patients

pytestmark = pytest.mark.usefixtures("unlaunched")
TOOL = "colorectal"
BACKUP = Path(__file__).parent / "format_1" / "site.backup"


def send(frame, **options):
    return add_cases(TOOL, Table.of_frame(frame), Coding(), "a test", **options)


def later(frame):
    return frame.assign(time_months=frame["time_months"] + 12 * (1 - frame["event"]))


def test_an_import_is_undone_by_the_number_that_it_gave(each_database, cli, write):
    def add(frame):
        return cli("cases", "add", TOOL, write(frame.to_csv(index=False)))

    frame = patients(40)
    add(frame[:30])
    before, living = case_records(TOOL), (frame["event"][:30] == 0).sum()
    assert "To undo this: oncurve cases undo colorectal 2" in add(later(frame)).stderr
    assert "To undo" not in add(later(frame)).stderr
    assert cli("cases", "imports", TOOL).stdout.startswith(f"2: 10 added, {living} updated (")
    assert "0 removed, 0 restored. 30 stay" in cli("cases", "undo", TOOL, 1).stdout
    assert cli("cases", "undo", "lung", 2).exit_code == 2
    assert (
        cli("cases", "undo", TOOL, 2).stdout == f"Undid import 2: 10 removed, {living} restored.\n"
    )
    assert case_records(TOOL) == before and "Undid import 2" in cli("models", "history").stdout
    assert "has no import 2 to undo" in cli("cases", "undo", TOOL, 2).stderr


def test_an_old_import_is_forgotten_with_the_values_that_it_replaced(each_database):
    frame = patients(6)
    send(frame[:5])
    send(later(frame[:5]))
    with writing() as db:
        old = schema.now() - timedelta(days=imports.UNDO_DAYS + 1)
        db.execute(schema.imports.update().values(created_at=old))
        assert not imports.standing(db, TOOL)
    assert send(frame[5:]).import_id == 3
    with reading() as db:
        assert not db.scalar(select(func.count()).select_from(schema.earlier_cases))


def test_what_release_one_stored_outlasts_an_undo_and_a_backup(each_database, cli, tmp_path):
    cli("restore", BACKUP)
    before = case_records(TOOL)
    assert not cli("cases", "imports", TOOL).stdout
    assert send(patients(5, seed=3), correct=True).updated == 3
    cli("backup", tmp_path / "new")
    cli("restore", tmp_path / "new", "--replace")
    assert "2 removed, 3 restored" in cli("cases", "undo", TOOL, 1).stdout
    assert case_records(TOOL) == before


def test_an_old_database_stops_saying_that_its_approved_candidate_waits(site_home):
    site_home.mkdir()
    location.database().write_bytes(BACKUP.read_bytes())
    db = sqlite3.connect(location.database())
    [(name,)] = db.execute("SELECT name FROM models WHERE tool = 'lung' LIMIT 1")
    db.execute(
        "INSERT INTO jobs VALUES (90, 'lung', ?, 'done', ?, 'a test', ?, ?, 1, 300, 90)",
        (name, "2026-01-01 00:00:00", "2026-01-01 00:00:00", f"{name} waits for approval. Why."),
    )
    db.commit()
    db.close()
    assert jobs_of("lung")[0].message == f"{name} has been active. Why."


def test_undoing_stops_a_candidate_that_learns_from_the_import(cli):
    assert send(patients(300, hazard=2)).job
    cli("cases", "undo", TOOL, 1)
    assert jobs_of(TOOL)[0].state == "cancelled"
    assert send(patients(300, seed=1, hazard=2)).job


@pytest.mark.parametrize("size", [3, 394])
def test_patients_are_not_stored_both_with_and_without_ids(size, cli):
    named = patients(size, hazard=3)
    unnamed = named.drop(columns="patient_id")
    send(unnamed)
    for again in (named, later(named)) if size > 10 else [named]:
        with pytest.raises(InputError, match="stored already, without their IDs"):
            send(again)
    cli("cases", "undo", TOOL, 1)
    assert send(named).added == size
    with pytest.raises(InputError, match="seem to repeat stored cases"):
        send(unnamed.assign(sex=unnamed["sex"].str[0].str.upper()))
    assert status(TOOL).cases == size


def test_other_patients_who_are_alike_by_chance_are_stored():
    def in_whole_years(frame):
        return frame.assign(
            age=frame["age"] // 10 * 10, time_months=frame["time_months"] // 12 * 12
        )

    stored, others = (in_whole_years(patients(n, seed=n)) for n in (3000, 300))
    stored = stored.drop(columns="patient_id")
    assert len(others.merge(stored.drop_duplicates())) > 250
    send(stored)
    assert send(others).added == 300
