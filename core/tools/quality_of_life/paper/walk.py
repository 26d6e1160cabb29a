"""The guided walk: deep networks for the score, and a Bayesian network to explain it."""

from ...walk import Step
from ..bedside.epic import DOMAINS
from ..descriptions import EXAMPLES, PUBLISHED

_DEMO, _MAN = "cb-dnn-demo", EXAMPLES[0]
_SEXUAL = {"score shown": list(DOMAINS).index("sexual")}

STEPS = (
    Step(
        "A trial describes the average man",
        "These counts are the same for every man. The paper asks what this one can expect.",
        PUBLISHED.name,
        _MAN,
    ),
    Step(
        "His own score, under each treatment",
        "Deep networks pick a few of hundreds of variables, and a small network predicts his score "
        "from those. The men here are simulated, and † marks an effect that had to be assumed. "
        "“Good outcome” comes from a second, coarser network, so it can differ where the scores "
        "agree.",
        _DEMO,
        _MAN,
        ("curve", "next"),
        settings=_SEXUAL,
    ),
    Step(
        "A second network says why",
        "A Bayesian network over the same variables shows which ones lead to a good outcome.",
        _DEMO,
        _MAN,
        ("network",),
        settings=_SEXUAL,
    ),
    Step(
        "Which differences would matter?",
        "As in the paper, each value is set to its best, alone and in pairs.",
        _DEMO,
        _MAN,
        ("effects", "people"),
        settings=_SEXUAL,
    ),
    Step(
        "How much does it add?",
        "The networks are scored on men whom they had not seen, beside simpler models.",
        _DEMO,
        study="Accuracy on the test part",
    ),
)
