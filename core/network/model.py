"""A discrete Bayesian network as plain data, and the coding of the rows that it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..equal_rows import equal_rows
from .graph import Parents, parents_first

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Network:
    """Node `i` has the states 0 to `sizes[i] - 1` and the table `tables[i]`.

    A table has one axis for each of `parents[i]`, in that order, and then the node's own axis,
    along which it sums to one. A network verifies itself when it is made.
    """

    names: tuple[str, ...]
    sizes: tuple[int, ...]
    parents: Parents
    tables: tuple[Floats, ...]

    def __post_init__(self) -> None:
        """Raise ValueError unless the graph is acyclic and the tables are distributions on it."""
        count = len(self.names)
        if count == 0 or len(set(self.names)) != count:
            raise ValueError("A network needs at least one node, and a different name for each.")
        if not len(self.sizes) == len(self.parents) == len(self.tables) == count:
            raise ValueError("Every node needs a number of states, a list of parents and a table.")
        for node, (name, table) in enumerate(zip(self.names, self.tables, strict=True)):
            parents = self.parents[node]
            if len(set(parents)) != len(parents) or not all(0 <= p < count for p in parents):
                raise ValueError(f"The parents of {name} are not distinct nodes of the network.")
            if table.shape != tuple(self.sizes[member] for member in self.family(node)):
                raise ValueError(f"The table of {name} does not fit its states and parents.")
            if not ((table >= 0).all() and (np.abs(table.sum(axis=-1) - 1) < 1e-6).all()):
                raise ValueError(f"The table of {name} does not hold probabilities that sum to 1.")
        parents_first(self.parents)

    def family(self, node: int) -> tuple[int, ...]:
        """The nodes along the axes of a node's table."""
        return (*self.parents[node], node)

    @property
    def arcs(self) -> list[tuple[int, int]]:
        """Every (parent, child) pair."""
        return [(parent, child) for child, group in enumerate(self.parents) for parent in group]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Arrays that `numpy.savez` stores without pickling."""
        return {
            "names": np.array(self.names),
            "sizes": np.array(self.sizes),
            "arcs": np.array(self.arcs, dtype=np.int64).reshape(-1, 2),
            **{f"table_{node}": table for node, table in enumerate(self.tables)},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The inverse of `to_arrays`."""
        try:
            names, arcs = arrays["names"].tolist(), arrays["arcs"].tolist()
            nodes = range(len(names))
            return cls(
                tuple(names),
                tuple(arrays["sizes"].tolist()),
                tuple(tuple(parent for parent, child in arcs if child == node) for node in nodes),
                tuple(arrays[f"table_{node}"] for node in nodes),
            )
        except KeyError as missing:
            raise ValueError(f"The saved network lacks the array {missing}.") from None


def check_rows(rows: Integers, sizes: Sequence[int]) -> None:
    """Raise ValueError unless `rows` has one column a node, holding its states or UNKNOWN."""
    if rows.ndim != 2 or rows.shape[1] != len(sizes) or rows.dtype.kind != "i":
        raise ValueError(f"Expected a table of whole numbers with {len(sizes)} columns.")
    wrong = (rows < UNKNOWN) | (rows >= np.asarray(sizes))
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise ValueError(f"Row {row + 1}, column {column + 1} is not one of that node's states.")


def distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """The distinct rows, and each original row's position among them."""
    if len(rows) < 2:
        return rows, np.arange(len(rows))
    examples, kind = equal_rows(np.ascontiguousarray(rows.T, dtype=np.int64).view(np.uint64))
    # In a fixed order, on which seeds depend. Strings of bytes sort faster than rows do.
    packed = np.ascontiguousarray(rows[examples], dtype=np.int32).view(f"V{4 * rows.shape[1]}")
    _, first, position = np.unique(packed.ravel(), return_index=True, return_inverse=True)
    return rows[examples[first]], position[kind]
