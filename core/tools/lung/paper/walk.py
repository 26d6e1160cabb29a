"""The guided walk: a Bayesian network that answers from whatever is known."""

from ....models.card import Example
from ...walk import Step
from ..descriptions import RESECTED

_MAN = RESECTED.examples[1]
_WITH_NODES = Example(label="The same man, now with N2", values=_MAN.values | {"n_stage": "N2"})
_STAGED = Example(
    label="The same man, with stage III squamous cancer",
    values=_WITH_NODES.values | {"stage": "III", "histology": "squamous"},
)

STEPS = (
    Step(
        "An answer before anything is known",
        "No field is required. The pale band shows how far the unknowns could move the curve.",
        RESECTED.name,
        shows=("other", "curve"),
    ),
    Step(
        "Which test next?",
        "A man is partly staged. The network ranks his unknown values by how far each is expected "
        "to move the figure.",
        RESECTED.name,
        _MAN,
        ("other", "curve", "next"),
    ),
    Step(
        "One result informs the others",
        "His nodes come back involved. Nobody has entered a stage, yet the network has changed its "
        "belief about it, and so about his survival.",
        RESECTED.name,
        _WITH_NODES,
        ("network",),
    ),
    Step(
        "The answer sharpens",
        "With stage and histology in, the pale band has gone. What is left is the likely range of "
        "the Cox model at the end of the network.",
        RESECTED.name,
        _STAGED,
    ),
    Step(
        "Is that better than filling in the gaps?",
        "Values are hidden at random from real patients. The network and each imputer get the same "
        "gaps.",
        RESECTED.name,
        study="When values are missing",
    ),
)
