from statistics import median
from time import perf_counter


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
