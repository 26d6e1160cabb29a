"""The network with its posteriors: a drawing, and a list for phones and screen readers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..consultation import words
from ..models.card import Card
from ..models.explanation import Arc, Explanation, Node
from ..workflows.consult import Consultation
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
    alive = float(answer.curve[answer.at])
    when = words.duration(answer.months[answer.at])
    states = (words.alive(answer.card).capitalize(), words.died(answer.card).capitalize())
    outcome = Node(f"At {when}", states, np.array([alive, 1 - alive]), False, True)
    guide = (
        "A thicker arrow was found in more bootstrap samples, and blue arrows feed the Cox model."
    )
    nodes = [*explanation.nodes, outcome]
    return draw_network(answer.card, nodes, explanation.arcs, explanation.outcome_parents, guide)


def draw_network(
    card: Card,
    nodes: Sequence[Node],
    links: Sequence[Arc],
    outcome_parents: Sequence[int],
    guide: str,
) -> str:
    """The last node is the outcome, and `guide` says what the arrows mean."""
    labels = {field.name: field.label for field in card.inputs}
    boxes = [_box(labels.get(node.name, node.name), node) for node in nodes]
    arcs = [(arc.parent, arc.child) for arc in links]
    arcs += [(parent, len(boxes) - 1) for parent in outcome_parents]
    return render(
        "network.html",
        boxes=boxes,
        arcs=arcs,
        strengths=[arc.strength for arc in links],
        guide=guide,
        layout=lay_out(tuple(box.height for box in boxes), tuple(arcs)),
        width=BOX_WIDTH,
        heading=_HEADING,
        line=_LINE,
    )
