"""Open the site's database, bring it up to date, and run transactions on it.

Writers take turns, on both databases, so that code inside `writing` may read and then decide.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from json import JSONDecodeError
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from sqlalchemy import Connection, Engine, QueuePool, create_engine, exc, inspect

from ..errors import OutageError, StoreError
from . import location, schema, sqlite

_Result = TypeVar("_Result")
_MIGRATIONS = Path(__file__).parent / "migrations"
# Each migration's file is named after its revision.
_REVISIONS = sorted(file.stem for file in (_MIGRATIONS / "versions").glob("*.py"))
# Long enough to wait behind the import of a million cases.
_WAIT_SECONDS = 300
_RETRY_SECONDS = 0.5
_WRITER = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(662878)"}
_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"}
_LOST = (
    "The database cannot be used (its file in ONCURVE_HOME is missing or empty). Put it back, or "
    f"restore a backup. To start afresh, stop Oncurve and delete the file {location.MARKER} there."
)
# A site that has stored nothing reads empty tables in memory, so that reading makes no file.
_NEW_SITE = create_engine(
    "sqlite://", poolclass=QueuePool, connect_args={"check_same_thread": False}
)
# Writers queue here first, so that they hold none of the connections that readers need.
_writers_turn = threading.Lock()
# A process does not end before this has finished.
_eraser = ThreadPoolExecutor(1)


@contextmanager
def reading(is_urgent: bool = False) -> Iterator[Connection]:
    """Every query inside sees the database as it was at one moment.

    An urgent query is a small one for a consultation, which fails unless answered within seconds.
    """
    if location.has_database():
        with transaction(_site_engine(), writes=False, is_urgent=is_urgent) as db:
            yield db
    else:
        with _NEW_SITE.begin() as db:
            schema.metadata.create_all(db)
            yield db


@contextmanager
def writing() -> Iterator[Connection]:
    """All that is done inside is on disk when the block ends, or none of it."""
    if not _writers_turn.acquire(timeout=_WAIT_SECONDS):
        raise OutageError("The database cannot be used (it is busy with another change).")
    try:
        with transaction(_site_engine(), writes=True) as db:
            yield db
    finally:
        _writers_turn.release()


def despite_outage(step: Callable[[], _Result], seconds: float) -> _Result:
    """Repeat `step` until the database is back, for at most `seconds`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OutageError):
            return step()
        time.sleep(_RETRY_SECONDS)
    return step()


def erase_traces() -> None:
    """After a deletion, SQLite holds the old rows until its log is emptied.

    A reader that began earlier, such as a backup, still needs them. They go when it ends.
    """

    def keep_trying() -> None:
        while not sqlite.empty_log(engine):
            time.sleep(_RETRY_SECONDS)

    engine = _site_engine()
    with _failures_told(engine):
        if engine.name == "sqlite" and not sqlite.empty_log(engine):
            _eraser.submit(keep_trying)


@contextmanager
def transaction(engine: Engine, writes: bool, is_urgent: bool = False) -> Iterator[Connection]:
    with _failures_told(engine), engine.begin() as db:
        if engine.name == "postgresql" and not is_urgent:
            db.connection.driver_connection.seconds = _WAIT_SECONDS  # type: ignore[union-attr]
        db.exec_driver_sql((_WRITER if writes else _SNAPSHOT)[engine.name])
        yield db


@contextmanager
def _failures_told(engine: Engine) -> Iterator[None]:
    """In words that quote no row and give no address."""
    try:
        yield
    except exc.TimeoutError:
        raise OutageError("The database cannot be used (no connection is free).") from None
    except JSONDecodeError:
        raise StoreError("The database cannot be used (a stored case is damaged).") from None
    except exc.DBAPIError as error:
        # By the error and not the engine, since a backup works on two at once.
        if isinstance(error.orig, sqlite3.Error):
            raise sqlite.failure(error.orig) from None
        from . import postgresql

        raise postgresql.failure(error.orig) from None


def _site_engine() -> Engine:
    place = location.database()
    # Connections stay with the file that they opened, even if another has taken its name.
    return _cached_engine(place, None if isinstance(place, str) else _file_number(place))


@lru_cache(maxsize=4)
def _cached_engine(place: str | Path, file_number: int | None) -> Engine:
    return open_engine(place)


def _file_number(file: Path) -> int | None:
    """None for a new site."""
    # First, since another process may be making the file just now.
    was_used = location.was_used(file)
    try:
        if (found := file.stat()).st_size:
            return found.st_ino
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _unopened(error) from None
    if was_used:
        raise OutageError(_LOST)
    return None


def _unopened(error: OSError) -> OutageError:
    return OutageError(f"The database in ONCURVE_HOME cannot be opened ({error.strerror}).")


def open_engine(place: str | Path) -> Engine:
    """For a site's own database, by its URL or its file."""
    if isinstance(place, str):
        try:
            from . import postgresql
        except ModuleNotFoundError:
            raise StoreError(
                'PostgreSQL needs its driver. In the Oncurve folder, run: pip install ".[postgres]"'
            ) from None
        return migrated(postgresql.engine_for(place))
    try:
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite does not wait its turn when it first changes the journal's mode.
        with FileLock(f"{place}.lock"):
            engine = sqlite.engine_for(place, "WAL", _WAIT_SECONDS)
            migrated(engine, may_be_new=not location.was_used(place))
            location.note_use(place)
    except OSError as error:
        raise _unopened(error) from None
    return engine


def migrated(engine: Engine, may_be_new: bool = True) -> Engine:
    try:
        with transaction(engine, writes=False) as db:
            revision = _revision_of(db)
        if revision is None and not may_be_new:
            raise OutageError(_LOST)
        if revision not in (None, *_REVISIONS):
            raise StoreError("The database was written by a newer Oncurve. Upgrade to use it.")
        if revision != _REVISIONS[-1]:
            _upgrade(engine)
    except Exception:
        engine.dispose()
        raise
    return engine


def _revision_of(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision


def _upgrade(engine: Engine) -> None:
    # Here, because it takes a third of a second.
    from alembic import command, config

    with transaction(engine, writes=True) as db:
        settings = config.Config(attributes={"connection": db})
        settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        # Asked again, as another process may have had its turn first.
        if _revision_of(db):
            command.upgrade(settings, "head")
        else:
            schema.metadata.create_all(db, checkfirst=False)
            command.stamp(settings, "head")
