"""How training reads a site's file."""

from ....errors import InputError
from ....survival.intake import Intake
from ...training import Request
from ..bedside.inputs import SHARED

KNOWN_INPUTS = SHARED.inputs(
    "age", "sex", "stage", "t_stage", "n_stage", "m_stage", "smoking", "ecog"
)
MOST_NODES = 60


def prepare_training_data(request: Request) -> Intake:
    intake = request.prepare_training_data(KNOWN_INPUTS)
    if (nodes := len(intake.cohort.inputs)) > MOST_NODES:
        raise InputError(
            f"The file has {nodes} usable columns, and a network takes {MOST_NODES} at most. "
            "Leave some out."
        )
    return intake
