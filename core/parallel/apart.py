"""Do heavy work in another process, so that it can neither hold up the server nor bring it down.

Libraries are imported where they are used, so that a consultation never waits for them.
"""

import atexit
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, LifoQueue
from typing import Any, TypeVar

from ..errors import BusyError, InputError

WORKERS = 3
MOST_MEGABYTES = 6000
MOST_SECONDS = 900
# A worker then exits, and no trace of its patients is left in memory.
IDLE_SECONDS = 30
_WAIT_SECONDS, _WATCH_SECONDS = 60, 0.02
_ADVICE = "Take fewer patients at once."
# loky would replace a worker that has grown, even between two parts of a reply.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}

Result = TypeVar("Result")


class OverMemoryError(InputError):
    """A worker was stopped at its limit."""


def run_apart(task: Callable[[], Result], megabytes: float = MOST_MEGABYTES) -> Result:
    """`task` travels with all that it names, so a lambda should name no part of a page.

    It must not change the columns that it is given.
    """
    with _free_worker() as worker:
        return worker.run(task, time.monotonic() + MOST_SECONDS, min(megabytes, MOST_MEGABYTES))


def stream_apart(task: Callable[[], Iterator[bytes]]) -> Generator[bytes, None, None]:
    """Each part is made when it is asked for, which must be within `IDLE_SECONDS` of the last."""
    with _free_worker() as worker:
        limits = time.monotonic() + MOST_SECONDS, MOST_MEGABYTES
        worker.run(partial(_begin_parts, task), *limits)
        try:
            while part := worker.run(_next_part, *limits):
                yield part
        except GeneratorExit:
            # Or it would keep the rest.
            worker.stop()
            raise


class _Worker:
    """A pool of one process, so that stopping it spoils nobody else's work."""

    def __init__(self) -> None:
        self._pool: Any = None
        self._process: Any = None
        atexit.register(self.stop)

    def run(self, task: Callable[[], Result], deadline: float, megabytes: float) -> Result:
        result: Result
        try:
            result, refusal, fault = self._watch(task, deadline, megabytes)
        except BaseException:
            self.stop()
            raise
        if fault:
            logging.error("A worker failed.\nTraceback (message withheld):\n%s", fault)
            raise RuntimeError("A worker failed.")
        if refusal:
            raise refusal
        return result

    def stop(self) -> None:
        if self._process:
            import psutil

            # loky would kill its children too, and one may be a training that it has started.
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = self._process = None

    def _process_id(self) -> int:
        """A process that was killed while idle is replaced, as the next task is not to blame."""
        from loky import ProcessPoolExecutor

        if self._pool:
            with suppress(BrokenExecutor):
                return int(self._pool.submit(os.getpid).result())
        self._pool = ProcessPoolExecutor(
            1,
            timeout=IDLE_SECONDS,
            initializer=_settle_in,
            initargs=[os.getpid()],
            env=_ENVIRONMENT,
        )
        return int(self._pool.submit(os.getpid).result())

    def _watch(self, task: Callable[[], object], deadline: float, megabytes: float) -> Any:
        """The server keeps the limit on memory, since macOS and Windows would not."""
        import psutil

        from .courier import Courier, Parcel

        courier = Courier()
        parcel = courier.pack(task)
        with suppress(BrokenExecutor, psutil.NoSuchProcess):
            process = self._process = psutil.Process(self._process_id())
            most = process.memory_info().rss + megabytes * 1e6
            # A column at a time, both ways, as no other thread runs while a message is copied.
            for column in parcel.new_columns:
                self._pool.submit(_take_column, column).result()
            answer = self._pool.submit(_answer, parcel.outline, dict(os.environ))
            while time.monotonic() < deadline:
                if wait([answer], _WATCH_SECONDS).done:
                    outline, columns = answer.result()
                    given = (self._pool.submit(_give_column).result() for _ in range(columns))
                    return courier.unpack(Parcel(outline, given))
                if process.memory_info().rss > most:
                    raise OverMemoryError(
                        f"This needs over {megabytes:,.0f} MB of memory. {_ADVICE}"
                    )
            raise InputError(f"This takes over {MOST_SECONDS / 60:g} minutes. {_ADVICE}")
        raise InputError(f"The work was cut short, most likely for lack of memory. {_ADVICE}")


# The last one used comes first, as its process may still be running.
_free: LifoQueue[_Worker] = LifoQueue()
for _ in range(WORKERS):
    _free.put(_Worker())


@contextmanager
def _free_worker() -> Iterator[_Worker]:
    try:
        worker = _free.get(timeout=_WAIT_SECONDS)
    except Empty:
        raise BusyError("The server is busy with other large files. Try again soon.") from None
    try:
        yield worker
    finally:
        _free.put(worker)


# The rest runs in a worker.
is_worker = False
_parts: Iterator[bytes] | None = None
# On their way in, and then on their way out.
_columns: list[bytes] = []


def _settle_in(server_id: int) -> None:
    import psutil

    global is_worker
    is_worker = True

    def leave_with(server: psutil.Process) -> None:
        server.wait()
        os._exit(0)

    # A library's warning may quote a patient.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
    if sys.platform == "linux" and (other_cores := sorted(os.sched_getaffinity(0))[1:]):
        # One core is left to consultations.
        os.sched_setaffinity(0, other_cores)
    threading.Thread(target=leave_with, args=[psutil.Process(server_id)], daemon=True).start()


def _take_column(column: bytes) -> None:
    _columns.append(column)


def _give_column() -> bytes:
    return _columns.pop(0)


def _answer(outline: bytes, settings: dict[str, str]) -> tuple[bytes, int]:
    """The result, a refusal, or the place of a fault, whose message may quote a patient."""
    from .courier import Courier, Parcel

    os.environ.clear()
    os.environ.update(settings)
    courier = Courier()
    try:
        reply = courier.pack((courier.unpack(Parcel(outline, _columns))(), None, None))
    except InputError as refusal:
        reply = courier.pack((None, refusal, None))
    except MemoryError:
        reply = courier.pack((None, InputError(f"The server is out of memory. {_ADVICE}"), None))
    except BaseException as fault:
        place = "".join(traceback.format_tb(fault.__traceback__))
        reply = courier.pack((None, None, place + type(fault).__name__))
    _columns[:] = reply.new_columns
    return reply.outline, len(_columns)


def _begin_parts(task: Callable[[], Iterator[bytes]]) -> None:
    global _parts
    _parts = task()


def _next_part() -> bytes | None:
    assert _parts is not None, "The worker has ended, and this is a new one."
    return next(_parts, None)
