"""Bucket elimination (Dechter, 1999) for many rows at once.

Hand-written for speed: see pgmpy and pyAgrum in the `python` benchmark.

Evidence enters as a weight on each state, so one plan serves every pattern of unknowns. Every
array has its nodes' axes in order of elimination, then an axis of weightings and an axis of rows.
Factors therefore line up by reshaping alone, and NumPy's inner loops run along the rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from .model import UNKNOWN, Network

Factor = NDArray[Any]  # real, or complex under a complex weighting
Shape = tuple[int, ...]

IMPOSSIBLE = "The known values of a row cannot occur together in this network."


@dataclass
class Bucket:
    """What is multiplied together before `scope[0]` is summed out.

    `observed` and `senders` give the shape in which a node's evidence, or an earlier bucket's
    message, lines up with the scope. `summed` gives the axes that a sender does not share.
    """

    scope: tuple[int, ...]
    tables: list[int] = field(default_factory=list)
    observed: dict[int, Shape] = field(default_factory=dict)
    senders: dict[int, Shape] = field(default_factory=dict)
    summed: dict[int, Shape] = field(default_factory=dict)


class EliminationPlan:
    """How to sum out every node except `keep`, which make up the last bucket."""

    def __init__(self, network: Network, keep: tuple[int, ...]) -> None:
        self.network = network
        scopes = _elimination_scopes(network, keep)
        rank = {node: place for place, node in enumerate((*scopes, *keep))}
        self.buckets = [Bucket(tuple(sorted(s, key=rank.__getitem__))) for s in scopes.values()]
        self.buckets.append(Bucket(keep))

        def first_to_need(nodes: tuple[int, ...]) -> Bucket:
            return self.buckets[min([len(scopes), *(rank[node] for node in nodes)])]

        for node in rank:
            first_to_need(network.family(node)).tables.append(node)
            home = first_to_need((node,))
            home.observed[node] = self._shape((node,), home)
        for place, bucket in enumerate(self.buckets[:-1]):
            shared = bucket.scope[1:]
            home = first_to_need(shared)
            home.senders[place] = self._shape(shared, home)
            home.summed[place] = tuple(a for a, n in enumerate(home.scope) if n not in shared)
        self._may_underflow = prod(float(table.min()) for table in network.tables) < 1e-200
        self.cells = sum(prod(network.sizes[n] for n in bucket.scope) for bucket in self.buckets)

    def joint(self, rows: Integers, tilts: Mapping[int, Factor]) -> Factor:
        """The posterior of the kept nodes, shaped (*their states, weightings, rows).

        `tilts[node]` multiplies that node's states by one column for each weighting. Its first
        column must be all ones, because the first weighting is the normaliser.
        """
        return self._collect(rows, tilts)[0][-1]

    def beliefs(self, rows: Integers) -> list[Floats]:
        """Each bucket's posterior, by a pass back over the messages of the forward pass."""
        beliefs, messages = self._collect(rows, {})
        for place in reversed(range(len(self.buckets))):
            for sender, axes in self.buckets[place].summed.items():
                # Where a message is zero the belief is too, so any positive divisor will do.
                sent = np.maximum(messages[sender], 1e-300)
                beliefs[sender] = beliefs[sender] * (beliefs[place].sum(axis=axes) / sent)
        return beliefs

    def _collect(
        self, rows: Integers, tilts: Mapping[int, Factor]
    ) -> tuple[list[Factor], list[Factor]]:
        columns = rows.T[:, None, None, :]
        states = np.arange(max(self.network.sizes))[:, None, None]
        allowed = ((columns == states) | (columns == UNKNOWN)).astype(float)

        products: list[Factor] = []
        messages: list[Factor] = []
        scaled: list[Factor] = []
        for bucket, product in zip(self.buckets, self._potentials, strict=True):
            for node, shape in bucket.observed.items():
                weights = allowed[node, : self.network.sizes[node]]
                if node in tilts:
                    weights = weights * tilts[node][:, :, None]
                product = product * weights.reshape(*shape, -1, len(rows))
            for sender, shape in bucket.senders.items():
                product = product * scaled[sender].reshape(*shape, -1, len(rows))
            products.append(product)
            if bucket is not self.buckets[-1]:
                messages.append(message := product.sum(axis=0))
                scaled.append(_normalised(message) if self._may_underflow else message)
        products[-1] = _normalised(products[-1])
        return products, messages

    @cached_property
    def _potentials(self) -> list[Floats]:
        """The product of each bucket's tables; not built for a plan too large to run."""
        potentials = []
        for bucket in self.buckets:
            potential = np.ones([*(self.network.sizes[node] for node in bucket.scope), 1, 1])
            for node in bucket.tables:
                family = self.network.family(node)
                axes = np.argsort([bucket.scope.index(member) for member in family])
                table = self.network.tables[node].transpose(axes)
                potential *= table.reshape(*self._shape(family, bucket), 1, 1)
            potentials.append(potential)
        return potentials

    def _shape(self, nodes: tuple[int, ...], bucket: Bucket) -> Shape:
        return tuple(self.network.sizes[node] if node in nodes else 1 for node in bucket.scope)


@lru_cache(maxsize=32)
def plan_for(network: Network, keep: tuple[int, ...] = ()) -> EliminationPlan:
    """The plan for a query, reused by later calls."""
    return EliminationPlan(network, keep)


def _normalised(factor: Factor) -> Factor:
    total = factor[..., 0, :].real.reshape(-1, factor.shape[-1]).sum(axis=0)
    if not total.all():
        raise ValueError(IMPOSSIBLE)
    normalised: Factor = factor * (1 / total)
    return normalised


def _elimination_scopes(network: Network, keep: tuple[int, ...]) -> dict[int, set[int]]:
    """Each eliminated node with its neighbours at that moment, smallest bucket first."""
    linked = {node: {node} for node in range(len(network.names))}
    for node in linked:
        for member in network.family(node):
            linked[member].update(network.family(node))

    scopes: dict[int, set[int]] = {}
    remaining = [node for node in linked if node not in keep]
    while remaining:
        node = min(remaining, key=lambda n: prod(network.sizes[other] for other in linked[n]))
        remaining.remove(node)
        scopes[node] = linked.pop(node)
        for neighbour in scopes[node] - {node}:
            linked[neighbour] = (linked[neighbour] | scopes[node]) - {node}
    return scopes
