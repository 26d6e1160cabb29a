"""Export to the Bayesian Interchange Format, which other network software opens."""

import re
from collections.abc import Sequence

import numpy as np

from .model import Network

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


def to_bif(network: Network, states: Sequence[Sequence[str]], title: str = "network") -> str:
    """The text of a BIF file. `states[node]` names that node's states.

    Readers accept little beyond plain identifiers, so names are respelled as such.
    """
    if tuple(map(len, states)) != network.sizes:
        raise ValueError("Every state of every node needs a name.")
    names = _identifiers(network.names)
    labels = [_identifiers(group) for group in states]

    lines = [f"network {_identifiers([title])[0]} {{", "}"]
    for name, group in zip(names, labels, strict=True):
        kind = f"  type discrete [ {len(group)} ] {{ {', '.join(group)} }};"
        lines += [f"variable {name} {{", kind, "}"]
    for name, parents, table in zip(names, network.parents, network.tables, strict=True):
        given = " | " + ", ".join(names[parent] for parent in parents) if parents else ""
        lines.append(f"probability ( {name}{given} ) {{")
        for cell in np.ndindex(table.shape[:-1]):
            case = ", ".join(labels[p][state] for p, state in zip(parents, cell, strict=True))
            chances = ", ".join(np.format_float_positional(p, trim="0") for p in table[cell])
            lines.append(f"  ({case}) {chances};" if parents else f"  table {chances};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _identifiers(texts: Sequence[str]) -> list[str]:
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
    return words
