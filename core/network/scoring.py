"""The Bayesian information criterion of a graph, from complete or incomplete rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from .graph import Parents
from .model import check_rows


class Bic:
    """Log-likelihood minus ln(rows) / 2 for each free parameter, so higher is better.

    With unknowns, a node scores what it would without parents, plus the likelihood that its
    parents add among the rows where the whole family is known. Both sides of that comparison use
    the same rows, so a column cannot earn an arc by being recorded in only one hospital. With
    complete rows this is the usual criterion.

    Each state is held as one bit a row, which makes counting an AND and a population count.
    """

    def __init__(self, rows: Integers, sizes: Sequence[int]) -> None:
        check_rows(rows, sizes)
        if len(rows) == 0:
            raise ValueError("A network cannot be learned from no rows.")
        self._sizes = np.array(sizes)
        self._starts = np.cumsum(sizes) - self._sizes
        flags = np.vstack([rows[:, n] == np.arange(size)[:, None] for n, size in enumerate(sizes)])
        padded = np.pad(flags, ((0, 0), (0, -len(rows) % 64)))
        self._bits = np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)
        self._states = np.split(self._bits, self._starts[1:])
        whole = np.arange(len(rows) + 1)
        self._n_log_n = whole * np.log(np.maximum(whole, 1))
        self._penalty = float(np.log(len(rows))) / 2
        self._alone = [float(self._log_likelihood(_count(b)[None]).sum()) for b in self._states]

    def total(self, parents: Parents) -> float:
        """The score of a whole graph."""
        return sum(self.family(node, group) for node, group in enumerate(parents))

    def family(self, node: int, parents: Sequence[int]) -> float:
        """One node's share of the score."""
        counts = _count(self._cells(node, parents))
        gain = self._log_likelihood(counts) - self._log_likelihood(counts.sum(0, keepdims=True))
        parameters = len(counts) * (counts.shape[1] - 1)
        return self._alone[node] + float(gain) - self._penalty * parameters

    def with_each_parent(self, node: int, parents: Sequence[int]) -> Floats:
        """`family` with each node in turn as one more parent, all counted in one pass."""
        cells = self._cells(node, parents)
        counts = np.stack([_count(cell[:, None] & self._bits) for cell in cells])
        given_parents = np.add.reduceat(self._log_likelihood(counts), self._starts)
        pooled = np.add.reduceat(counts.sum(axis=0, keepdims=True), self._starts, axis=2)
        gain = given_parents - self._log_likelihood(pooled)
        parameters = len(cells) * (self._sizes[node] - 1) * self._sizes
        scores: Floats = self._alone[node] + gain - self._penalty * parameters
        return scores

    def _cells(self, node: int, parents: Sequence[int]) -> NDArray[np.uint64]:
        """The rows in each cell of a table, shaped (parents' combinations, states, words)."""
        cells = self._states[node][None]
        for parent in parents:
            cells = (self._states[parent][:, None, None] & cells).reshape(-1, *cells.shape[1:])
        return cells

    def _log_likelihood(self, counts: Integers) -> Floats:
        """The maximum for counts shaped (parents' combinations, states, ...)."""
        terms = self._n_log_n[counts].sum(axis=1) - self._n_log_n[counts.sum(axis=1)]
        total: Floats = terms.sum(axis=0)
        return total


def _count(bits: NDArray[np.uint64]) -> Integers:
    counts: Integers = np.bitwise_count(bits).sum(axis=-1, dtype=np.intp)
    return counts
