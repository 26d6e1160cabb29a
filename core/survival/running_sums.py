"""NumPy's running sum, in the order that is fast for a large batch."""

from itertools import pairwise

from ..arrays import Floats

_WIDE = 200


def running_sums(rows: Floats) -> Floats:
    """Exactly `cumsum(axis=0)`, which is several times slower than a loop over wide rows."""
    if rows.shape[1] < _WIDE:
        return rows.cumsum(axis=0)
    sums = rows.copy()
    for earlier, row in pairwise(sums):
        row += earlier
    return sums
