"""The inputs that every model of this tool understands."""

from ....patients.common import AGE
from ....patients.inputs import Input
from ...descriptions import shared
from .epic import DOMAINS, ITEMS

SHARED = shared("quality-of-life")
TREATMENT, CODING, ERECTION_AIDS = map(SHARED.choice, ("treatment", "epic_coding", "erection_aids"))
SCORES: list[Input] = [domain.field for domain in DOMAINS.values()]
ANSWERS: list[Input] = [item.field for item in ITEMS.values()]
KNOWN_INPUTS: list[Input] = [TREATMENT, *SCORES, *ANSWERS, AGE]
