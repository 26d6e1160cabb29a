"""Threads for the requests that write. These may wait minutes, and readers must not."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

_Result = TypeVar("_Result")
_THREADS = CapacityLimiter(20)


async def run_writer(function: Callable[..., _Result], *arguments: object) -> _Result:
    return await to_thread.run_sync(function, *arguments, limiter=_THREADS)
