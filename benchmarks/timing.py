"""The rows of the speed table, and how their figures are taken."""

import traceback
import tracemalloc
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

MOST_GROWTH = 12
HEADER = (
    "| Work | Size | Time | Peak memory | Peer | Ratio | Target | Holds | Note |\n"
    "| --- | --- | ---: | ---: | --- | ---: | --- | --- | --- |"
)


@dataclass(frozen=True)
class Run:
    seed: int
    # Only shows that every row runs, so its times are held to no target.
    quick: bool = False

    @property
    def seconds_a_row(self):
        return 0.05 if self.quick else 0.5

    def sizes(self, small, usual):
        return (small,) if self.quick else (small, usual, 10 * usual)


@dataclass(frozen=True)
class Row:
    work: str
    size: str = ""
    seconds: float | None = None
    peak_bytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    # The least `peer_seconds / seconds`. "At most 1.3x the peer's time" is 1 / 1.3.
    target: float | None = None
    # Other targets, in words, and whether each holds.
    checks: tuple[tuple[str, bool], ...] = ()
    note: str = ""

    @property
    def ratio(self):
        return self.peer_seconds and self.peer_seconds / self.seconds

    @property
    def verdicts(self):
        if self.target is None or self.ratio is None:
            return self.checks
        return ((f"{self.target:.2g}x", self.ratio >= self.target), *self.checks)

    @property
    def missed(self):
        return [words for words, holds in self.verdicts if not holds]

    def __str__(self):
        holds = f"**No**: {'; '.join(self.missed)}" if self.missed else "Yes"
        cells = (
            self.work,
            self.size,
            _duration(self.seconds),
            "" if self.peak_bytes is None else f"{_figure(self.peak_bytes / 1e6)} MB",
            f"{self.peer} {_duration(self.peer_seconds)}".strip(),
            f"{_figure(self.ratio)}x" if self.ratio else "",
            "; ".join(words for words, _ in self.verdicts),
            holds if self.verdicts else "",
            self.note,
        )
        return f"| {' | '.join(cells)} |"


def _figure(value):
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2}f}"


def _duration(seconds):
    if seconds is None:
        return ""
    return f"{_figure(seconds)} s" if seconds >= 1 else f"{_figure(1000 * seconds)} ms"


def attempt(work, rows):
    """The rows of a generator, and one that says so if it fails, so that the others still run."""
    try:
        yield from rows
    except Exception as error:
        traceback.print_exc()
        yield Row(work, checks=(("runs", False),), note=type(error).__name__)


def each_size(work, sizes, measure):
    """`measure` gives the row for one size. Ten times the input may take 12 times as long."""
    times = {}

    def row_for(size):
        row = measure(size)
        times[size] = row.seconds
        if usual := size == sizes[-1] and times.get(size / 10):
            growth = f"{row.seconds / usual:.1f} times the usual size's time"
            row = replace(
                row,
                checks=(*row.checks, (f"grows {MOST_GROWTH}x", row.seconds <= MOST_GROWTH * usual)),
                note="; ".join(filter(None, [growth, row.note])),
            )
        yield row

    for size in sizes:
        yield from attempt(f"{work}, size {size:,}", row_for(size))


def same_numbers(ours, theirs, within=1e-9):
    """A check for a row."""
    same = np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, 0, within, True)
    return f"same to {within:.0e}".replace("e-0", "e-"), same


def under_gigabytes(peak_bytes, most):
    return f"under {most} GB", peak_bytes < most * 1e9


def once(work, clock=perf_counter):
    """The result, and its seconds."""
    start = clock()
    return work(), clock() - start


def in_turns(run, *works, clock=perf_counter):
    """Each one's result and median seconds. Taking turns shares out any noise."""
    results, warm_up = zip(*(once(work, clock) for work in works), strict=True)
    # Beside a few seconds of work, what is done only at the first call does not count.
    if sum(warm_up) > 4 * run.seconds_a_row:
        return results, warm_up
    times, end = [], perf_counter() + run.seconds_a_row
    while len(times) < (1 if run.quick else 3) or perf_counter() < end:
        times.append([once(work, clock)[1] for work in works])
    return results, np.median(times, axis=0).tolist()


def allocated(work):
    """The most bytes that Python and NumPy hold for the work. It runs once more for this."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
