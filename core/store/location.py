"""Where the database is. Asking imports no database library."""

import os
from pathlib import Path

from platformdirs import user_data_path

# An empty file beside SQLite's, by which a lost database is told from a new site.
MARKER = "in-use"
# For when the whole folder goes, as when its disk is unmounted. Workers and jobs inherit this.
_USED = "_ONCURVE_USED_DATABASE"


def home() -> Path:
    return Path(os.environ.get("ONCURVE_HOME") or user_data_path("oncurve", appauthor=False))


def database() -> str | Path:
    """A PostgreSQL URL, or the SQLite file."""
    return os.environ.get("ONCURVE_DATABASE_URL") or home().absolute() / "oncurve.sqlite3"


def is_demo() -> bool:
    """A demonstration server shows shipped models only."""
    return os.environ.get("ONCURVE_DEMO") == "1"


def has_database() -> bool:
    """Until a site first stores something, consultations create and open nothing."""
    place = database()
    return isinstance(place, str) or place.exists() or was_used(place)


def was_used(file: Path) -> bool:
    return os.environ.get(_USED) == str(file) or file.with_name(MARKER).exists()


def note_use(file: Path) -> None:
    os.environ[_USED] = str(file)
    file.with_name(MARKER).touch()
