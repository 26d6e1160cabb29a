"""Connect to an SQLite file."""

from pathlib import Path
from typing import Any, Literal

from sqlalchemy import URL, Engine, create_engine, event

from ..errors import OutageError, StoreError

_OUTAGES = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")


def engine_for(file: Path, journal: Literal["WAL", "DELETE"], wait_seconds: float) -> Engine:
    """With WAL readers never wait. With DELETE a commit is in the file itself, and not in a log."""
    file.touch(mode=0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": wait_seconds, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # A commit survives a power cut, and a deleted case is overwritten.
        for pragma in (f"journal_mode = {journal}", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def empty_log(engine: Engine) -> bool:
    """False if it is in use. This must not wait, as it would hold up every writer meanwhile."""
    with engine.connect() as db:
        db.detach()
        db.exec_driver_sql("PRAGMA busy_timeout = 0")
        return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()


def failure(error: BaseException | None) -> StoreError:
    # SQLite's own messages quote no row. Python's, which have no such name, do.
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL":
        return OutageError("Nothing could be written, because the disk is full.")
    cause = str(error) if name else "a stored value is damaged"
    if name.startswith("SQLITE_IOERR"):
        cause += ": the disk may be full"
    kind = OutageError if name.startswith(_OUTAGES) else StoreError
    return kind(f"The database cannot be used ({cause}).")
