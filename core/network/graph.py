"""Questions about a directed graph, given as each node's parents or as a matrix of arcs.

Hand-written, because the search asks at every step, and a consultation cannot wait for pgmpy.
"""

from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ..arrays import Flags

Parents = tuple[tuple[int, ...], ...]


def parents_first(parents: Parents) -> list[int]:
    """The nodes in an order that puts every parent before its children."""
    try:
        return list(TopologicalSorter(dict(enumerate(parents))).static_order())
    except CycleError:
        raise ValueError("The arcs form a cycle.") from None


def parents_of(arcs: Flags) -> Parents:
    """Each node's parents, from a matrix that is true at [parent, child]."""
    return tuple(tuple(np.flatnonzero(column).tolist()) for column in arcs.T)


def paths(arcs: Flags) -> Flags:
    """True at [a, b] where one or more arcs lead from a to b, by repeated squaring."""
    reached = arcs
    while True:
        steps = reached.astype(np.float32)
        further: Flags = reached | (steps @ steps > 0)
        if np.array_equal(further, reached):
            return reached
        reached = further


def informative_nodes(parents: Parents, causes: Iterable[int], known: Collection[int]) -> set[int]:
    """The nodes whose value can change belief in an outcome that has the parents `causes`.

    These are the nodes that the other known nodes do not d-separate from the outcome, found by
    the Bayes-ball walk (Shachter, 1998).
    """
    children: list[list[int]] = [[] for _ in parents]
    for child, its_parents in enumerate(parents):
        for parent in its_parents:
            children[parent].append(child)

    visits: set[tuple[int, bool]] = set()
    waiting = [(node, True) for node in causes]
    while waiting:
        node, from_child = visit = waiting.pop()
        if visit in visits:
            continue
        visits.add(visit)
        if node not in known:
            waiting += [(child, False) for child in children[node]]
        # A known node blocks a chain but opens the path between its own parents.
        if from_child != (node in known):
            waiting += [(parent, True) for parent in parents[node]]
    return {node for node, _ in visits}
