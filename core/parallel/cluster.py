"""Send the jobs of `run_jobs` to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from ..errors import InputError
from . import NEEDS_DASK

_WAIT_SECONDS = 15


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Dask runs a lost worker's jobs again, and each job has its own seed, so nothing changes."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise InputError(NEEDS_DASK) from None
    try:
        client = Client(address, timeout=_WAIT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"scheduler: {address} cannot be reached ({error}).") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"scheduler: {address} has no workers.") from None
        with parallel_config(backend="dask"):
            yield
