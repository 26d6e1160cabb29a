"""The network with its posteriors: a drawing, and a list for phones and screen readers."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from ..consultation.sections import NetworkDiagram
from ..models.explanation import Node
from .network_layout import BOX_WIDTH, lay_out
from .templating import render

_MOST_STATES = 6
_HEADING, _LINE = 30, 17


@dataclass(frozen=True)
class _Box:
    label: str
    # Each shown state's label and probability.
    states: list[tuple[str, float]]
    known: bool
    matters: bool

    @property
    def height(self) -> int:
        return _HEADING + _LINE * len(self.states)


def _box(node: Node) -> _Box:
    likeliest = np.sort(np.argsort(-node.belief, kind="stable")[:_MOST_STATES]).tolist()
    states = [(node.states[state], float(node.belief[state])) for state in likeliest]
    return _Box(node.name, states, node.known, node.matters)


def draw_network(network: NetworkDiagram) -> Markup:
    boxes = list(map(_box, network.nodes))
    arcs = [(arc.parent, arc.child) for arc in network.arcs]
    arcs += [(parent, len(boxes) - 1) for parent in network.outcome_parents]
    html = render(
        "network.html",
        boxes=boxes,
        arcs=arcs,
        strengths=[arc.strength for arc in network.arcs],
        guide=network.arrows,
        layout=lay_out(tuple(box.height for box in boxes), tuple(arcs)),
        width=BOX_WIDTH,
        heading=_HEADING,
        line=_LINE,
    )
    return Markup(html)
