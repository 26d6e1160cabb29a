"""The guided walk: yearly stacked classifiers."""

from ...walk import Step
from ..descriptions import SAO_PAULO_STACK, STACK_DEMO

_STACK, _MAN = SAO_PAULO_STACK.name, SAO_PAULO_STACK.examples[2]

STEPS = (
    Step(
        "One classifier for each year",
        "The paper asks the same question for each year: will this patient be alive? Each bar is "
        "the answer of its own stack of classifiers, fitted here to a real registry.",
        _STACK,
        _MAN,
        ("years", "people"),
    ),
    Step(
        "A few attributes are enough",
        "Forward selection keeps only the attributes that help. These are the ones that move this "
        "man's figure.",
        _STACK,
        _MAN,
        ("effects",),
    ),
    Step(
        "The same man, at an earlier stage",
        "The dashed curve is a man who differs only in stage. Move a control to try another.",
        _STACK,
        _MAN,
        ("curve", "what-if"),
        what_if={"stage": "I"},
    ),
    Step(
        "The outlook changes with each year lived",
        "At a follow-up visit, the deaths of the first years no longer count against him.",
        _STACK,
        _MAN,
        settings={"survived months": 24},
    ),
    Step(
        "Colon and rectum have their own attributes",
        "For the rectum the paper uses extension, tumour size and surgery. No open registry has "
        "them all, so these patients are simulated.",
        STACK_DEMO.name,
        STACK_DEMO.examples[1],
        ("curve", "what-if"),
        what_if={"extension": "T4"},
    ),
    Step(
        "Does the stack beat a Cox model?",
        "Both are scored on real patients whom they had not seen, for each site and year.",
        _STACK,
        study="The stack beside Cox",
    ),
)
