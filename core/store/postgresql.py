"""Connect to PostgreSQL, and never wait long for a server that has frozen."""

import re
from typing import Any

import psycopg
from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ..errors import OutageError, StoreError

_ANSWER_SECONDS = 3
# The driver's messages name the server or quote a row, so only these words of them are passed on.
_CAUSES = re.compile(
    "authentication failed|no password supplied|no pg_hba.conf entry|does not exist|certificate"
    "|Connection refused|failed to resolve host|timeout expired|too many clients"
)


class _Connection(psycopg.Connection[Any]):
    """A frozen server's machine still acknowledges packets, so TCP's timeouts never fire."""

    seconds: float = _ANSWER_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, self.seconds)
        except psycopg.errors._WaitTimeout:
            self.close()
            raise


def engine_for(address: str) -> Engine:
    try:
        url = make_url(address)
        if not url.drivername.startswith("postgres"):
            raise ValueError
    except (ArgumentError, ValueError):
        raise StoreError(
            "ONCURVE_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": _ANSWER_SECONDS},
        pool_pre_ping=True,
        pool_timeout=2 * _ANSWER_SECONDS,
        max_overflow=20,
        hide_parameters=True,
    )

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, given: Any, named: Any) -> _Connection:
        return _Connection.connect(*given, **named)

    @event.listens_for(engine, "checkin")
    def end_patience(connection: _Connection | None, _record: object) -> None:
        if connection:
            connection.seconds = _ANSWER_SECONDS

    return engine


def failure(error: BaseException | None) -> StoreError:
    known = _CAUSES.search(str(error).partition("\n")[0])
    cause = known[0] if known else type(error).__name__.replace("OperationalError", "no connection")
    kind = OutageError if isinstance(error, psycopg.OperationalError) else StoreError
    return kind(f"The database cannot be used ({cause}).")
