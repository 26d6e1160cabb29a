"""Turning values into the network's states: the paper's age bands, and tertiles."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....arrays import Floats, Integers
from ....network.model import UNKNOWN
from .settings import Column

AGE_CUTS = (45.0, 60.0, 75.0)


def cuts_for(column: Column, values: Floats) -> Floats:
    """The value at which each band after the first begins; none for a category."""
    if column.levels:
        return np.empty(0)
    if column.cuts or column.name == "age":
        return np.unique(np.array(column.cuts or AGE_CUTS, dtype=float))
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) <= 3:
        return distinct[1:]
    # A band begins just above its tertile, so a score that is mostly 0 still splits into 0 and
    # the rest. Where the tertile is the largest value, that value forms the top band.
    above = np.searchsorted(distinct, np.quantile(known, [1 / 3, 2 / 3]), side="right")
    cuts: Floats = distinct[np.unique(np.minimum(above, len(distinct) - 1))]
    return cuts


def band_names(cuts: Floats) -> tuple[str, ...]:
    edges = [f"{cut:g}" for cut in cuts]
    if not edges:
        return ("any",)
    between = (f"{low} to under {high}" for low, high in pairwise(edges))
    return (f"under {edges[0]}", *between, f"{edges[-1]} or more")


def to_states(
    values: Floats, names: Sequence[str], sizes: Sequence[int], cuts: Sequence[Floats]
) -> Integers:
    """Each value's state, or UNKNOWN for NaN. A column of several states and no cuts is coded."""
    if values.ndim != 2 or values.shape[1] != len(names):
        raise ValueError(f"Expected a table of patients with {len(names)} columns.")
    unknown = np.isnan(values)
    states = np.where(unknown, 0.0, values)
    for node, edges in enumerate(cuts):
        if len(edges) == sizes[node] - 1:
            banded = np.searchsorted(edges, states[:, node], side="right")
            states[:, node] = np.where(np.isinf(states[:, node]), -1, banded)
    wrong = (states < 0) | (states >= np.asarray(sizes)) | (states != np.floor(states))
    if wrong.any():
        row, node = np.argwhere(wrong)[0]
        raise ValueError(f"Row {row + 1} has a value that {names[node]} cannot take.")
    return np.where(unknown, UNKNOWN, states).astype(np.intp)
