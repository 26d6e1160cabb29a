"""The network with its posteriors: a drawing, and a list for phones and screen readers."""

from dataclasses import dataclass

import numpy as np

from ..models.explanation import Explanation, Node
from ..workflows.consult import Consultation
from . import words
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


def _box(label: str, node: Node) -> _Box:
    likeliest = np.sort(np.argsort(-node.belief, kind="stable")[:_MOST_STATES]).tolist()
    states = [(node.states[state], float(node.belief[state])) for state in likeliest]
    return _Box(label, states, node.known, node.matters)


def network_view(answer: Consultation, explanation: Explanation) -> str:
    labels = {field.name: field.label for field in answer.card.inputs}
    alive = float(answer.curve[answer.at])
    boxes = [_box(labels[node.name], node) for node in explanation.nodes]
    when = words.duration(answer.months[answer.at])
    boxes.append(_Box(f"At {when}", [("Alive", alive), ("Died", 1 - alive)], False, True))
    arcs = [(arc.parent, arc.child) for arc in explanation.arcs]
    arcs += [(parent, len(boxes) - 1) for parent in explanation.outcome_parents]
    return render(
        "network.html",
        boxes=boxes,
        arcs=arcs,
        strengths=[arc.strength for arc in explanation.arcs],
        layout=lay_out(tuple(box.height for box in boxes), tuple(arcs)),
        width=BOX_WIDTH,
        heading=_HEADING,
        line=_LINE,
    )
