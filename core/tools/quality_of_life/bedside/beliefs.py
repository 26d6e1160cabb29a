"""One outcome's Bayesian network: the chance of a good score, and what it believes of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Integers
from ....models.adjusted import along
from ....models.explanation import Node
from ....models.recalibration import Line
from ....network.graph import informative_nodes
from ....network.inference import joint_posterior, posteriors
from ....network.model import UNKNOWN, Network
from ....patients.batch import Patients, count
from ....record import Record

# The second of the outcome node's two states.
GOOD = 1


class States(Record):
    """An input cut into the states of a node. A value at a cut belongs below it."""

    name: str
    cuts: list[float]
    labels: list[str]

    def of(self, patients: Patients) -> Integers:
        values = patients[self.name]
        return np.where(np.isnan(values), UNKNOWN, np.searchsorted(self.cuts, values))


class Explained(Record):
    # The variables of the outcome's neural network, most important first.
    nodes: list[States]
    # A score on the better side of this is good: the paper's "happy".
    cut_off: float


def log_odds(chance: Floats) -> Floats:
    within = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.log(within / (1 - within))


def node_rows(nodes: Sequence[States], patients: Patients, outcome: Integers) -> Integers:
    """The outcome is the last node."""
    return np.column_stack([*(node.of(patients) for node in nodes), outcome])


@dataclass(frozen=True)
class Beliefs:
    explained: Explained
    network: Network
    # A site's recalibration of the log-odds.
    line: Line | None = None

    @property
    def variables(self) -> list[str]:
        return [node.name for node in self.explained.nodes]

    def _rows(self, patients: Patients) -> Integers:
        return node_rows(self.explained.nodes, patients, np.full(count(patients), UNKNOWN))

    def chance_of_good(self, patients: Patients) -> Floats:
        chance = joint_posterior(self.network, self._rows(patients), [len(self.variables)])[:, GOOD]
        return 1 / (1 + np.exp(-along(self.line, log_odds(chance)))) if self.line else chance

    def nodes(self, patient: Patients) -> list[Node]:
        """The inputs' nodes, for one patient."""
        rows, parents = self._rows(patient), self.network.parents
        known = set(np.flatnonzero(rows[0] != UNKNOWN).tolist())
        matter = informative_nodes(parents[:-1], parents[-1], known)
        found = posteriors(self.network, rows)
        return [
            Node(node.name, tuple(node.labels), found[at][0], at in known, at in matter)
            for at, node in enumerate(self.explained.nodes)
        ]
