import sys
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import numpy as np


def seconds(work, repeats=1):
    """The median time, after a warm-up if the work is repeated."""
    if repeats > 1:
        work()
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def report(label, ours, peer, peer_name):
    times = f"{ours * 1000:10.2f} ms, {peer_name} {peer * 1000:.2f} ms"
    print(f"{label:<44}{times}: {peer / ours:.1f}x", flush=True)


def timed(work):
    """Seconds by the clock, and of this process's CPU."""
    wall, cpu = perf_counter(), process_time()
    work()
    return np.array([perf_counter() - wall, process_time() - cpu])


def run_parts(parts, folder, usage):
    """Run the parts named on the command line, or all, and exit with 1 if a target is missed."""
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(f"{usage}The parts are {', '.join(parts)}.")
    missed = False
    for name in sys.argv[2:] or parts:
        for text, met in parts[name](Path(sys.argv[1]) / folder):
            missed |= met is not None and not met
            verdict = "" if met is None else "met" if met else "MISSED"
            print(f"{verdict:6} {name}: {text}", flush=True)
    sys.exit(missed)
