"""The Bayesian information criterion of a graph, from complete or incomplete rows.

Hand-written for speed (the `methods` benchmark), and as pgmpy cannot use incomplete rows.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from .graph import Parents
from .model import check_rows


class Bic:
    """Log-likelihood minus ln(rows) / 2 for each free parameter, so higher is better.

    With unknowns, a family's likelihood is built up a parent at a time, in the best order. Each
    parent adds what it explains beyond the earlier ones, among the rows where all of them are
    known. Both sides of that comparison use the same rows, so a column can neither earn an arc nor
    lose one by being recorded in only one hospital. With complete rows this is the usual criterion.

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
        self._found: dict[tuple[int, tuple[int, ...]], Floats] = {}

    def total(self, parents: Parents) -> float:
        """The score of a whole graph."""
        return sum(self.family(node, group) for node, group in enumerate(parents))

    def family(self, node: int, parents: Sequence[int]) -> float:
        """One node's share of the score."""
        if parents:
            return float(self.with_each_parent(node, parents[:-1])[parents[-1]])
        return self._alone[node] - self._penalty * (int(self._sizes[node]) - 1)

    def with_each_parent(self, node: int, parents: Sequence[int]) -> Floats:
        """`family` with each node in turn as one more parent, all counted in one pass."""
        parameters = self._sizes[list(parents)].prod() * (self._sizes[node] - 1) * self._sizes
        scores: Floats = self._likelihoods(node, tuple(parents)) - self._penalty * parameters
        return scores

    def _likelihoods(self, node: int, parents: tuple[int, ...]) -> Floats:
        if (node, parents) in self._found:
            return self._found[node, parents]
        counts = np.stack(
            [_count(cell[:, None] & self._bits) for cell in self._cells(node, parents)]
        )

        def by_candidate(table: Integers) -> Floats:
            flat = table.reshape(-1, *counts.shape[1:])
            return np.add.reduceat(self._log_likelihood(flat), self._starts)

        # One entry for each choice of the parent that comes last: first the candidate itself.
        so_far = (
            self._likelihoods(node, parents[:-1])[parents[-1]] if parents else self._alone[node]
        )
        orders = [so_far - self._log_likelihood(np.add.reduceat(counts, self._starts, axis=2))]
        by_parent = counts.reshape(*self._sizes[list(parents)], -1)
        for axis in range(len(parents)):
            others = self._likelihoods(node, parents[:axis] + parents[axis + 1 :])
            orders.append(others - by_candidate(by_parent.sum(axis=axis)))
        best: Floats = by_candidate(counts) + np.max(orders, axis=0)
        self._found[node, parents] = best
        return best

    def _cells(self, node: int, parents: Sequence[int]) -> NDArray[np.uint64]:
        """The rows in each cell of a table, shaped (parents' combinations, states, words)."""
        cells = self._states[node][None]
        for parent in reversed(parents):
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
