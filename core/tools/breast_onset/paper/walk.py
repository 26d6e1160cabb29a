"""The guided walk: a curve of onset for each woman, and what she can change."""

from ...walk import Step
from ..descriptions import ICARE_LIT, MTLR_DEMO

_OLDER, _YOUNGER = MTLR_DEMO.examples

STEPS = (
    Step(
        "A curve of her own",
        "The paper gives each woman a whole curve of onset, not one score. Its pipeline is fitted "
        "here to simulated women, since its own cohort is private.",
        MTLR_DEMO.name,
        _OLDER,
    ),
    Step(
        "Another woman, another curve",
        "The model learns weights for each stretch of time. These are the answers that move this "
        "younger woman's risk.",
        MTLR_DEMO.name,
        _YOUNGER,
        ("curve", "effects"),
    ),
    Step(
        "Change what can be changed",
        "Her history is held fixed, and only her habits and medicines get a control. The dashed "
        "curve is the same woman off hormone therapy.",
        MTLR_DEMO.name,
        _OLDER,
        ("curve", "what-if"),
        what_if={"hormone_therapy": "former"},
    ),
    Step(
        "The same question, on published evidence",
        "For a real woman the what-ifs run on a published model, whose curve goes on into old age. "
        "Here she also stops drinking.",
        ICARE_LIT.name,
        _OLDER,
        ("curve", "what-if"),
        what_if={"alcohol_g_day": 0, "hormone_therapy": "former"},
    ),
    Step(
        "The gain, told as time",
        "The paper asks how long onset could be put off. Each change is measured so, alone "
        "and then together. Weight counts only once hormone therapy has stopped, so for her it "
        "appears only under “Together”.",
        ICARE_LIT.name,
        _OLDER,
        ("next",),
    ),
)
