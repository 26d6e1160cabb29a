"""A stable graph by bootstrap model averaging (Friedman, Goldszmidt and Wyner, 1999).

Hand-written, because pgmpy does not average graphs.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Flags, Floats, Integers
from .graph import paths
from .search import Constraints, tabu_search

THRESHOLD = 0.85


def averaged_structure(
    rows: Integers, sizes: Sequence[int], constraints: Constraints, bootstraps: int, seed: int = 0
) -> tuple[Flags, Floats]:
    """The arcs, and each pair's strength: the share of resamples that linked it either way.

    Links of at least `THRESHOLD` strength, in their commoner direction, become required arcs of
    a last search on all rows.
    """
    streams = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(bootstraps))
    graphs = [
        tabu_search(rows[rng.integers(len(rows), size=len(rows))], sizes, constraints)
        for rng in streams
    ]
    votes = np.sum(graphs, axis=0)
    strength = (votes + votes.T) / bootstraps

    confident = constraints.required.copy()
    candidates = np.argwhere((strength >= THRESHOLD) & (votes >= votes.T)).tolist()
    for parent, child in sorted(candidates, key=lambda arc: -votes[arc[0], arc[1]]):
        if constraints.addable(confident)[parent, child] and not paths(confident)[child, parent]:
            confident[parent, child] = True
    return tabu_search(rows, sizes, replace(constraints, required=confident)), strength
