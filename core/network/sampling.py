"""Likelihood weighting (Fung and Chang, 1990).

Hand-written for speed: see pgmpy in the `fitters` benchmark.
"""

from collections.abc import Sequence
from math import prod

import numpy as np

from ..arrays import Floats, Integers
from .elimination import IMPOSSIBLE
from .graph import parents_first
from .model import UNKNOWN, Network

DRAWS = 10_000


def weighted_draws(
    network: Network, row: Integers, draws: int = DRAWS, seed: int = 0
) -> tuple[Integers, Floats]:
    """Completions of one row, and weights that sum to one.

    Unknown nodes are drawn given their parents, and each draw is weighted by the probability of
    the known values. The seed is fixed by default, so the same question gets the same answer.
    """
    chances = np.random.default_rng(seed).random((len(row), draws))
    states = np.empty((len(row), draws), dtype=np.intp)
    log_weights = np.zeros(draws)
    for node in parents_first(network.parents):
        table = network.tables[node]
        given = tuple(states[parent] for parent in network.parents[node])
        if row[node] == UNKNOWN:
            thresholds = table.cumsum(axis=-1)[..., :-1][given]
            states[node] = (chances[node, :, None] >= thresholds).sum(axis=1)
        else:
            states[node] = row[node]
            with np.errstate(divide="ignore"):
                log_weights += np.log(table[..., row[node]])[given]
    if log_weights.max() == -np.inf:
        raise ValueError(IMPOSSIBLE)
    weights = np.exp(log_weights - log_weights.max())
    return states.T, weights / weights.sum()


def tally(rows: Integers, weights: Floats, sizes: Sequence[int], nodes: Sequence[int]) -> Floats:
    """The total weight of complete rows in each combination of the states of `nodes`."""
    shape = [sizes[node] for node in nodes]
    cell = np.zeros(len(rows), dtype=np.intp)
    for node in nodes:
        cell = cell * sizes[node] + rows[:, node]
    return np.bincount(cell, weights, minlength=prod(shape)).astype(float).reshape(shape)


def sampled_posteriors(
    network: Network, rows: Integers, draws: int = DRAWS, seed: int = 0
) -> list[Floats]:
    """Every node's posterior by likelihood weighting, each shaped (rows, states)."""
    posteriors = [np.empty((len(rows), size)) for size in network.sizes]
    for place, row in enumerate(rows):
        states, weights = weighted_draws(network, row, draws, seed)
        for node, posterior in enumerate(posteriors):
            posterior[place] = tally(states, weights, network.sizes, [node])
    return posteriors
