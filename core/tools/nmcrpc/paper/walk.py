"""The guided walk: one recurrent network for each treatment."""

from ...walk import Step
from ..descriptions import TRIALS, WTTE_RNN_DEMO

_DEMO = WTTE_RNN_DEMO.name
_RISING, _, _FRAIL = WTTE_RNN_DEMO.examples

STEPS = (
    Step(
        "The usual rule reads one number",
        "A man's PSA history is boiled down to its doubling time, and treatment is advised if that "
        "is short.",
        TRIALS.name,
        TRIALS.examples[0],
        ("other", "next"),
    ),
    Step(
        "One network for each treatment",
        "The paper's networks read every visit, and each draws his curve under its own treatment. "
        "The gap is his gain. They are fitted here to simulated men.",
        _DEMO,
        _RISING,
    ),
    Step(
        "The prediction moves with each visit",
        "A recurrent network carries what it has seen, so each new PSA revises both curves.",
        _DEMO,
        _RISING,
        ("effects",),
    ),
    Step(
        "Another man, another gain",
        "The networks also read age, grade and other illness, which the rule leaves out.",
        _DEMO,
        _FRAIL,
    ),
    Step(
        "Would following the advice help?",
        "Each policy is scored by the share of men free of metastasis if all followed it. Side "
        "effects are not counted, so treating everybody comes first. The aim is to keep much of "
        "that gain while treating fewer men: the table gives the share that each policy treats.",
        _DEMO,
        study="Policy values",
        measure="Share of men alive without metastasis",
    ),
)
