"""When to stop a fit that goes on in rounds."""

from collections.abc import Iterable, Iterator
from math import inf


def best_so_far(losses: Iterable[float], patience: int) -> Iterator[int]:
    """Each round, from 1, whose held-out loss is the lowest yet, before the next one is run.

    It ends after `patience` rounds without a new best.
    """
    best, lowest = 0, inf
    for number, loss in enumerate(losses, start=1):
        if loss < lowest:
            best, lowest = number, loss
            yield number
        elif number - best >= patience:
            return
