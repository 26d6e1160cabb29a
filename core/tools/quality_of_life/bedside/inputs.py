"""The inputs that every model of this tool understands."""

from ....patients.common import AGE
from ....patients.inputs import YES_OR_NO, Choice, ChoiceInput, Input
from .epic import DOMAINS, ITEMS

TREATMENT = ChoiceInput(
    name="treatment",
    label="Treatment",
    help="The one that he is considering; the others are shown beside it. Surveillance: regular "
    "tests, and treatment only if needed. Surgery: radical prostatectomy. Radiotherapy: beams from "
    "outside the body. Brachytherapy: radioactive sources placed in the prostate.",
    optional=True,
    choices=[
        Choice(
            value="surveillance",
            label="Surveillance",
            aliases=["active surveillance", "as", "active monitoring"],
        ),
        Choice(
            value="prostatectomy", label="Surgery", aliases=["radical prostatectomy", "rp", "rarp"]
        ),
        Choice(
            value="external_beam",
            label="Radiotherapy",
            aliases=["ebrt", "external beam radiotherapy"],
        ),
        Choice(
            value="external_beam_with_hormones",
            label="Radiotherapy with hormones",
            aliases=["ebrt+adt"],
        ),
        Choice(value="brachytherapy", label="Brachytherapy", aliases=["brachy"]),
    ],
    what_if="association",
)
CODING = ChoiceInput(
    name="epic_coding",
    label="Coding of the answers",
    help="In the standard coding, items 3, 4, 6 and 13 start at 0 and the others at 1.",
    optional=True,
    choices=[
        Choice(value="standard", label="Standard"),
        Choice(value="from-1", label="Every item starts at 1"),
        Choice(value="from-1-blank-0", label="Every item starts at 1, and 0 is no answer"),
    ],
)
ERECTION_AIDS = ChoiceInput(
    name="erection_aids",
    label="Uses tablets or a device for erections",
    help="Such as sildenafil, tadalafil or a vacuum pump.",
    optional=True,
    choices=YES_OR_NO,
)
SCORES: list[Input] = [domain.field for domain in DOMAINS.values()]
ANSWERS: list[Input] = [item.field for item in ITEMS.values()]
KNOWN_INPUTS: list[Input] = [TREATMENT, *SCORES, *ANSWERS, AGE]
