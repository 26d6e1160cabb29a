"""How training reads a site's file."""

from ....patients.common import AGE, SEX, STAGE
from ....patients.inputs import Input
from ....survival.intake import Intake
from ...training import Request
from ..bedside.inputs import SHARED

KNOWN_INPUTS: list[Input] = [
    AGE,
    SEX,
    STAGE,
    *SHARED.inputs("site", "nodes_examined", "nodes_positive"),
]


def prepare_training_data(request: Request) -> Intake:
    return request.prepare_training_data(KNOWN_INPUTS)
