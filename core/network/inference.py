"""Posteriors for a batch of rows, each with its own pattern of unknowns.

Answers are exact unless the network is too dense, when likelihood weighting takes over.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Integers
from .elimination import EliminationPlan, plan_for
from .model import Network, check_rows, distinct_rows
from .sampling import sampled_posteriors, tally, weighted_draws

# Beyond this many cells for one row, sampling is both faster and smaller.
MOST_CELLS = 2_000_000
# Rows are taken in blocks of about this many cells, which stay in the processor's cache.
BLOCK_CELLS = 300_000
# Counts add up over rows and their sampling errors cancel, so each row needs few draws.
DRAWS_FOR_COUNTS = 200


def is_exact(network: Network, keep: Sequence[int] = ()) -> bool:
    """Whether posteriors, or the joint posterior of `keep`, are solved rather than sampled."""
    return plan_for(network, tuple(keep)).cells <= MOST_CELLS


def blocks(plan: EliminationPlan, count: int, weightings: int = 1) -> Iterator[slice]:
    """Slices that cover `count` rows in blocks of a size that suits the plan."""
    step = max(1, BLOCK_CELLS // (plan.cells * weightings))
    return (slice(start, start + step) for start in range(0, count, step))


def posteriors(network: Network, rows: Integers) -> list[Floats]:
    """Every node's posterior given each row's known values, each shaped (rows, states)."""
    check_rows(rows, network.sizes)
    distinct, position = distinct_rows(rows)
    if not is_exact(network):
        return [posterior[position] for posterior in sampled_posteriors(network, distinct)]

    plan = plan_for(network, ())
    found = [np.empty((len(distinct), size)) for size in network.sizes]
    for block in blocks(plan, len(distinct)):
        for bucket, belief in zip(plan.buckets[:-1], plan.beliefs(distinct[block]), strict=False):
            by_state = belief.reshape(len(belief), -1, belief.shape[-1]).sum(axis=1)
            found[bucket.scope[0]][block] = by_state.T
    return [posterior[position] for posterior in found]


def joint_posterior(network: Network, rows: Integers, nodes: Sequence[int]) -> Floats:
    """The joint posterior of `nodes` for each row, shaped (rows, *their states)."""
    check_rows(rows, network.sizes)
    if len(set(nodes)) != len(nodes) or not set(nodes) <= set(range(len(network.names))):
        raise ValueError("A joint posterior needs distinct nodes of the network.")
    distinct, position = distinct_rows(rows)
    joint = np.empty((len(distinct), *(network.sizes[node] for node in nodes)))
    if is_exact(network, nodes):
        plan = plan_for(network, tuple(nodes))
        for block in blocks(plan, len(distinct)):
            joint[block] = np.moveaxis(plan.joint(distinct[block], {})[..., 0, :], -1, 0)
    else:
        for place, row in enumerate(distinct):
            joint[place] = tally(*weighted_draws(network, row), network.sizes, nodes)
    return joint[position]


def expected_counts(network: Network, rows: Integers, weights: Floats) -> list[Floats]:
    """The expected total weight of the rows in each cell of each table: the E-step of EM."""
    counts = [np.zeros(table.shape) for table in network.tables]
    if not is_exact(network):
        for seed, (row, weight) in enumerate(zip(rows, weights, strict=True)):
            states, shares = weighted_draws(network, row, DRAWS_FOR_COUNTS, seed)
            for node, count in enumerate(counts):
                count += tally(states, weight * shares, network.sizes, network.family(node))
        return counts

    plan = plan_for(network, ())
    for block in blocks(plan, len(rows)):
        for bucket, belief in zip(plan.buckets, plan.beliefs(rows[block]), strict=True):
            for node in bucket.tables:
                axes = [bucket.scope.index(member) for member in network.family(node)]
                total = belief[..., 0, :] @ weights[block]
                others = tuple(axis for axis in range(total.ndim) if axis not in axes)
                counts[node] += total.transpose(*others, *axes).sum(axis=tuple(range(len(others))))
    return counts
