"""Open the site's database, bring it up to date, and run transactions on it.

Writers take turns, on both databases, so that code inside `writing` may read and then decide.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import StoreError
from . import location

_MIGRATIONS = Path(__file__).parent / "migrations"
# Each migration's file is named after its revision.
_REVISIONS = sorted(file.stem for file in (_MIGRATIONS / "versions").glob("*.py"))
# Long enough to wait behind the import of a million cases.
_WAIT_SECONDS = 300
_WRITER = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(662878)"}
_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"}


def reading() -> AbstractContextManager[Connection]:
    """Every query inside sees the database as it was at one moment."""
    return transaction(_site_engine(location.database()), writes=False)


def writing() -> AbstractContextManager[Connection]:
    """All that is done inside is on disk when the block ends, or none of it."""
    return transaction(_site_engine(location.database()), writes=True)


def erase_traces() -> None:
    """After a deletion: SQLite's log would go on holding the old rows."""
    if (engine := _site_engine(location.database())).name == "sqlite":
        with engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def transaction(engine: Engine, writes: bool) -> Iterator[Connection]:
    try:
        with engine.begin() as db:
            db.exec_driver_sql((_WRITER if writes else _SNAPSHOT)[engine.name])
            yield db
    except DBAPIError as error:
        # Only the first line: PostgreSQL's details quote the row.
        cause = str(error.orig).partition("\n")[0]
        raise StoreError(f"The database cannot be used ({cause}).") from None


def open_engine(place: str | Path) -> Engine:
    if isinstance(place, str):
        return _migrated(_postgresql(place))
    try:
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite does not wait its turn when it first changes the journal's mode.
        with FileLock(f"{place}.lock"):
            place.touch(mode=0o600)
            return _migrated(_sqlite(place))
    except OSError as error:
        raise StoreError(f"{place} cannot be opened ({error.strerror}).") from None


_site_engine = lru_cache(maxsize=4)(open_engine)


def _sqlite(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # Readers never wait, a commit survives a power cut, and a deleted case is overwritten.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address)
        if not url.drivername.startswith("postgres"):
            raise ValueError
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10},
            pool_pre_ping=True,
            max_overflow=20,
            hide_parameters=True,
        )
    except (ArgumentError, ValueError):
        raise StoreError(
            "ONCURVE_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    except ModuleNotFoundError:
        raise StoreError(
            'PostgreSQL needs its driver. In the Oncurve folder, run: pip install ".[postgres]"'
        ) from None


def revision_of(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision


def _migrated(engine: Engine) -> Engine:
    try:
        _migrate(engine)
    except Exception:
        engine.dispose()
        raise
    return engine


def _migrate(engine: Engine) -> None:
    with transaction(engine, writes=False) as db:
        revision = revision_of(db)
    if revision not in (None, *_REVISIONS):
        raise StoreError("The database was written by a newer Oncurve. Upgrade to use it.")
    if revision != _REVISIONS[-1]:
        # Here, because it takes a third of a second.
        from alembic import command, config

        with transaction(engine, writes=True) as db:
            settings = config.Config(attributes={"connection": db})
            settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")
