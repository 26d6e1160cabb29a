"""Copy the whole database to a file and back. The file is SQLite, whichever the site uses."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, func, select

from ..errors import InputError, StoreError
from . import audit, location, schema
from .database import open_engine, reading, transaction, writing

_ROWS_AT_ONCE = 2_000


def back_up(file: Path) -> dict[str, int]:
    """The rows copied from each table. The file appears whole or not at all."""
    if file.exists():
        raise InputError(f"{file.name}: this file exists already. Choose another name.")
    if not location.has_database():
        raise InputError(f"Nothing is stored in {location.home()}. Check ONCURVE_HOME.")
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
            with _opened(Path(scratch) / "backup", writes=True) as target, reading() as source:
                copied = _copy(source, target)
            (Path(scratch) / "backup").rename(file)
    except OSError as error:
        raise InputError(f"{file}: it cannot be written ({error.strerror}).") from None
    return copied


def restore(file: Path, by: str, replace: bool = False) -> dict[str, int]:
    """In one transaction. A backup from an earlier release is migrated on the way."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            copy = Path(shutil.copy(file, scratch))
            with _opened(copy, writes=False) as source:
                is_whole = source.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
                if not (is_whole and _holds_anything(source)):
                    raise StoreError("It is damaged, or holds nothing of Oncurve's.")
        except (OSError, StoreError) as error:
            raise InputError(f"{file.name} is not a usable backup. {error}") from None
        with _opened(copy, writes=False) as source, writing() as target:
            if _holds_anything(target) and not replace:
                raise InputError(
                    "This site already stores data, which restoring would erase. "
                    "Back it up, and then add --replace."
                )
            for table in schema.metadata.sorted_tables:
                target.execute(table.delete())
            copied = _copy(source, target)
            audit.record(target, by, "", f"Restored the backup {file.name}.")
    return copied


@contextmanager
def _opened(file: Path, writes: bool) -> Iterator[Connection]:
    """Closes the file however the block ends, since Windows cannot delete an open one."""
    engine = open_engine(file)
    try:
        with transaction(engine, writes) as db:
            yield db
    finally:
        engine.dispose()


def _holds_anything(db: Connection) -> bool:
    return any(db.scalar(select(1).select_from(t).limit(1)) for t in schema.metadata.sorted_tables)


def _copy(source: Connection, target: Connection) -> dict[str, int]:
    copied = dict.fromkeys(schema.metadata.tables, 0)
    for table in schema.metadata.sorted_tables:
        with source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
            for part in rows.mappings().partitions():
                target.execute(table.insert(), list(map(dict, part)))
                copied[table.name] += len(part)
        if target.dialect.name == "postgresql" and "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            target.execute(select(func.setval(sequence, func.max(table.c.id))))
    return copied
