"""Hand a network to pgmpy, and through it to any software that opens BIF files.

pgmpy takes seconds to import, so it is loaded only when a network is asked for.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from .model import Network

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

KEYWORDS = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "table",
    "default",
}
SYMBOLS = {"<=": " up to ", "≤": " up to ", "<": " under ", ">": " over ", "+": " plus "}


@dataclass(frozen=True)
class NamedNetwork:
    """`states[node]` names that node's states."""

    network: Network
    states: Sequence[Sequence[str]]

    def to_pgmpy(self) -> "DiscreteBayesianNetwork":
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        network, names = self.network, self.network.names
        model = DiscreteBayesianNetwork()
        model.add_nodes_from(names)
        model.add_edges_from((names[parent], names[child]) for parent, child in network.arcs)
        for node, table in enumerate(network.tables):
            *parent_sizes, size = table.shape
            columns = table.reshape(-1, size).T.copy()
            parents = [names[parent] for parent in network.parents[node]]
            states = {names[member]: list(self.states[member]) for member in network.family(node)}
            model.add_cpds(TabularCPD(names[node], size, columns, parents, parent_sizes, states))
        return model

    def to_bif(self, title: str = "network") -> str:
        """Readers accept little beyond plain identifiers, so names are respelled as such."""
        from pgmpy.readwrite import BIFWriter

        network = replace(self.network, names=_identifiers(self.network.names))
        model = NamedNetwork(network, [_identifiers(group) for group in self.states]).to_pgmpy()
        [model.name] = _identifiers([title])
        return str(BIFWriter(model))


@runtime_checkable
class HasSurvivalNetwork(Protocol):
    def network_at(self, month: float) -> NamedNetwork:
        """The inputs' network, with one more node for being alive at `month`."""


@runtime_checkable
class HasScoreNetworks(Protocol):
    def network_of(self, outcome: str) -> NamedNetwork:
        """The network whose node `outcome` is whether that score is good."""


def _identifiers(texts: Sequence[str]) -> tuple[str, ...]:
    """Distinct words of ASCII letters, digits and underscores, each beginning with a letter."""
    words: list[str] = []
    for text in texts:
        for symbol, meaning in SYMBOLS.items():
            text = text.replace(symbol, meaning)
        word = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
        if not word[:1].isalpha() or word in KEYWORDS:
            word = f"x{word}"
        while word in words:
            word += "_"
        words.append(word)
    return tuple(words)
