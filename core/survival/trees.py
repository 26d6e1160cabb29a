"""Many decision trees in flat arrays, all walked at once.

Hand-written, because no library runs trees that were saved as data.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Integers
from ..models.model import Arrays

# Rows times trees in one pass: small enough to stay in the processor's cache.
_WALKERS = 1 << 15


def as_compared(x: Floats) -> Floats:
    """scikit-learn rounds features to single precision before it compares them."""
    return x.astype(np.float32).astype(float)


@dataclass(frozen=True)
class Trees:
    """Nodes are numbered on from tree to tree. A leaf's children are the leaf itself."""

    roots: Integers
    feature: Integers
    threshold: Floats
    children: Integers

    @classmethod
    def of_sklearn(cls, trees: Sequence[Any]) -> Self:
        """From the `tree_` of fitted scikit-learn trees, whose node order is kept."""
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = np.concatenate(
            [
                np.c_[t.children_left, t.children_right] + r
                for t, r in zip(trees, roots, strict=True)
            ]
        )
        feature = np.concatenate([tree.feature for tree in trees])
        is_leaf = feature < 0
        children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
        threshold = np.concatenate([tree.threshold for tree in trees])
        return cls(roots, np.where(is_leaf, 0, feature), threshold, children)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        roots, feature = arrays["tree_roots"], arrays["tree_feature"]
        children = arrays["tree_offsets"] + np.arange(len(feature))[:, None]
        if (arrays["tree_offsets"] < 0).any():
            raise ValueError("a tree loops back on itself")
        return cls(roots, feature.astype(np.intp), arrays["tree_threshold"], children)

    def arrays(self) -> Arrays:
        # Distances to the children repeat from tree to tree, so they compress well.
        offsets = self.children - np.arange(len(self.feature))[:, None]
        return {
            "tree_roots": self.roots,
            "tree_feature": self.feature.astype(np.int32),
            "tree_threshold": self.threshold,
            "tree_offsets": offsets.astype(np.int32),
        }

    def leaves(self, x: Floats) -> Integers:
        """Rows by trees: the node at which each row ends."""
        rounded = as_compared(x)
        leaves = np.empty((len(x), len(self.roots)), dtype=np.intp)
        children, step = self.children.ravel(), max(_WALKERS // len(self.roots), 1)
        for start in range(0, len(x), step):
            rows = rounded[start : start + step]
            first = np.repeat(np.arange(len(rows)) * x.shape[1], len(self.roots))
            ended = leaves[start : start + step].reshape(-1)
            node, walking = np.tile(self.roots, len(rows)), np.arange(len(first))
            while len(walking):
                for _ in range(4):
                    right = rows.take(first + self.feature.take(node)) > self.threshold.take(node)
                    node = children.take(2 * node + right)
                ended[walking] = node
                going = np.flatnonzero(children.take(2 * node) != node)
                node, walking, first = node[going], walking[going], first[going]
        return leaves
