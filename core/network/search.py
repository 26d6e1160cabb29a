"""Tabu search for the graph with the best BIC.

Hand-written for speed (the `methods` benchmark), and as pgmpy cannot use incomplete rows.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..errors import InputError
from .graph import parents_of, paths
from .scoring import Bic

# Equivalent graphs tie up to rounding; rounding must not pick among them.
DECIMALS = 7


@dataclass(frozen=True, eq=False)
class Constraints:
    """Arcs that must and must not appear, as matrices that are true at [parent, child]."""

    required: Flags
    forbidden: Flags
    most_parents: int

    @classmethod
    def between(
        cls,
        names: Sequence[str],
        required: Iterable[tuple[str, str]] = (),
        forbidden: Iterable[tuple[str, str]] = (),
        most_parents: int = 4,
    ) -> Self:
        """Constraints from (parent, child) names. Required arcs may exceed `most_parents`."""
        must, must_not = _matrix(names, required), _matrix(names, forbidden)
        if (must & must_not).any():
            parent, child = np.argwhere(must & must_not)[0]
            raise InputError(f"{names[parent]} to {names[child]} is both required and forbidden.")
        if paths(must).diagonal().any():
            raise InputError("The required arcs form a cycle.")
        return cls(must, must_not | np.eye(len(names), dtype=bool), most_parents)

    def addable(self, arcs: Flags) -> Flags:
        """The absent arcs that are allowed and have room, whether or not they close a cycle."""
        addable: Flags = ~arcs & ~self.forbidden & (arcs.sum(axis=0) < self.most_parents)
        return addable


def tabu_search(
    rows: Integers,
    sizes: Sequence[int],
    constraints: Constraints,
    patience: int = 10,
    start: Flags | None = None,
) -> Flags:
    """The best graph found, as a matrix that is true at [parent, child].

    From `start` and the required arcs, each step adds, removes or reverses the arc that scores
    best, even if the score falls, but never returns to one of the last `patience` graphs. The
    search ends after `patience` steps without a new best, so 0 gives plain hill climbing.
    """
    bic = Bic(rows, sizes)

    @cache
    def changes_for(node: int, parents: tuple[int, ...]) -> Floats:
        """The change in score from adding each other node as a parent, or removing it."""
        scores = bic.with_each_parent(node, parents)
        for parent in parents:
            scores[parent] = bic.family(node, tuple(other for other in parents if other != parent))
        return scores - bic.family(node, parents)

    best = arcs = constraints.required if start is None else constraints.required | start
    changes = np.column_stack([changes_for(*pair) for pair in enumerate(parents_of(arcs))])
    recent: deque[bytes] = deque(maxlen=patience)
    above_best, idle = 0.0, 0
    while idle <= patience and (step := _best_step(arcs, changes, constraints, recent)):
        recent.append(arcs.tobytes())
        moved, gain = step
        for node in np.flatnonzero((moved != arcs).any(axis=0)).tolist():
            changes[:, node] = changes_for(node, tuple(np.flatnonzero(moved[:, node]).tolist()))
        arcs, above_best, idle = moved, above_best + gain, idle + 1
        if round(above_best, DECIMALS) > 0:
            best, above_best, idle = arcs, 0.0, 0
    return best


def _best_step(
    arcs: Flags, changes: Floats, constraints: Constraints, recent: deque[bytes]
) -> tuple[Flags, float] | None:
    leads_to = paths(arcs)
    addable, removable = constraints.addable(arcs), arcs & ~constraints.required
    has_detour = arcs.astype(np.float32) @ leads_to > 0
    toggles = np.where(addable & ~leads_to.T | removable, changes, -np.inf)
    reversals = np.where(removable & addable.T & ~has_detour, changes + changes.T, -np.inf)
    gains = np.stack([toggles, reversals])
    ranked = gains.round(DECIMALS)
    while ranked.max() > -np.inf:
        reverse, parent, child = move = np.unravel_index(ranked.argmax(), ranked.shape)
        moved = arcs.copy()
        moved[parent, child] ^= True
        if reverse:
            moved[child, parent] = True
        if moved.tobytes() not in recent:
            return moved, float(gains[move])
        ranked[move] = -np.inf
    return None


def _matrix(names: Sequence[str], arcs: Iterable[tuple[str, str]]) -> Flags:
    matrix = np.zeros((len(names), len(names)), dtype=bool)
    for parent, child in arcs:
        if parent not in names or child not in names:
            raise InputError(f"The arc from {parent} to {child} names a node that does not exist.")
        matrix[names.index(parent), names.index(child)] = True
    return matrix
