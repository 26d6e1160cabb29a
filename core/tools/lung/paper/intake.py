"""How training reads a site's file."""

from ....errors import InputError
from ....patients.inputs import Input
from ....survival.intake import Intake
from ...training import Request
from ..bedside.inputs import AGE, ECOG, M_STAGE, N_STAGE, SEX, SMOKING, STAGE, T_STAGE

KNOWN_INPUTS: list[Input] = [AGE, SEX, STAGE, T_STAGE, N_STAGE, M_STAGE, SMOKING, ECOG]
MOST_NODES = 60


def prepare_training_data(request: Request) -> Intake:
    intake = request.prepare_training_data(KNOWN_INPUTS)
    if (nodes := len(intake.cohort.inputs)) > MOST_NODES:
        raise InputError(
            f"The file has {nodes} usable columns, and a network takes {MOST_NODES} at most. "
            "Leave some out."
        )
    return intake
