"""Each man's outcome under the treatment that he received, for checking a model against."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...models.model import Model
from ...patients.checking import REQUIRED, Remark, read_cells, rows_without
from ...patients.table import Table, distinct_cells
from ...survival.follow_up import Coding
from ...survival.outcomes import Outcomes
from ..cohort_follow_up import CohortFollowUp, check_nothing_competes, follow_rows
from ..layout import layout_of_tool
from .bedside.derive import FOLLOW_UP, gives_doubling_time, with_doubling_time
from .bedside.history import DATE_NAMES, ONSET, TREATMENT
from .bedside.inputs import SHARED
from .bedside.network import Networks
from .bedside.settings import LandmarkSettings
from .bedside.treatments import ARM_LABELS, OFF_ADT, ON_INTENSIFIED, read_treatment
from .paper.intake import read_to_landmark

_LABELS = tuple(ARM_LABELS.values())
_BY_TREATMENT = SHARED.say("by_treatment")


def follow(model: Model, table: Table, coding: Coding) -> CohortFollowUp:
    followed = _follow(model, table, coding)
    # Whatever the file calls its follow-up, a man whose treatment was intensified is not refused.
    marked = followed.table.with_constant(FOLLOW_UP, "", instead_of=[FOLLOW_UP])
    return replace(followed, table=marked)


def _follow(model: Model, table: Table, coding: Coding) -> CohortFollowUp:
    network = model.predictor.structure if isinstance(model.predictor, Networks) else None
    months = network.landmark_months if network else LandmarkSettings().landmark_months
    is_flat = not network and gives_doubling_time(table) and table.find(ONSET) is None
    if is_flat or table.find(*DATE_NAMES) is None:
        has_landmark = network and table.find(ONSET) is not None
        return _one_row_each(table, coding, months if has_landmark else None)
    men = read_to_landmark(table, coding, coding.date_order, months)
    check_nothing_competes(men.follow_up)
    histories, problems = men.histories, men.problems
    early = men.early & rows_without(problems, len(men.flat))
    # A network's own reading of a history stops at the landmark.
    readable = table if network else men.flat
    if not network and not gives_doubling_time(table):
        readable, doubts = with_doubling_time(histories, men.flat)
        problems = [*problems, *(kept for doubt in doubts for kept in doubt.among(~early))]
    read = men.follow_up.describe(rows_without(men.problems, len(early)))
    origin = SHARED.say("from_onset", landmark=months, early=early.sum())
    notes = [f"{read} {origin}", _BY_TREATMENT]
    own, arm = men.follow_up.outcomes, histories.intensified.astype(np.intp)
    outcomes = Outcomes(own.time - months, own.event)
    return CohortFollowUp(
        readable,
        histories.given.of_row,
        outcomes,
        problems,
        early,
        notes,
        arm,
        _LABELS,
        warnings=tuple(men.follow_up.cautions),
        follow_up=men.follow_up,
    )


def _one_row_each(table: Table, coding: Coding, landmark: float | None) -> CohortFollowUp:
    if (column := table.find(TREATMENT)) is None:
        raise InputError(
            f"{TREATMENT}: this required column is missing. Each man is judged under the "
            "treatment that he received: adt or intensified."
        )
    treatment, causes = read_cells(*distinct_cells(column), read_treatment)
    causes[np.isnan(treatment) & (causes == "")] = REQUIRED
    causes[treatment == OFF_ADT] = "he is not on ADT"
    followed = follow_rows(table, coding, layout_of_tool("nmcrpc"))
    origin = SHARED.say("from_choice")
    if landmark is not None:
        own = followed.outcomes
        early = own.time <= landmark
        followed = replace(
            followed, outcomes=Outcomes(own.time - landmark, own.event), left_out=early
        )
        origin = SHARED.say("from_onset", landmark=landmark, early=early.sum())
    return replace(
        followed,
        problems=[*followed.problems, *Remark.of_causes(TREATMENT, causes)],
        notes=[f"{followed.notes[0]} {origin}", _BY_TREATMENT],
        arm=(treatment == ON_INTENSIFIED).astype(np.intp),
        arm_labels=_LABELS,
    )
