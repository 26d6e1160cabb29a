"""From a hospital's table of visits to the men who reach the landmark."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Flags, Integers
from ....errors import InputError
from ....patients.batch import take
from ....patients.checking import REQUIRED, Remark, check, rows_without
from ....patients.dates import DAYS_IN_MONTH, DateOrder
from ....patients.identity import PATIENT_ID
from ....patients.infer import infer_input
from ....patients.inputs import Input
from ....patients.spelling import key
from ....patients.table import Table
from ....survival.cohort import Cohort
from ....survival.follow_up import Coding, FollowUp, read_follow_up, uses_dates
from ....survival.intake import Intake
from ....survival.intake import prepare_training_data as prepare_rows
from ....survival.losses import check_losses
from ....survival.outcomes import Outcomes
from ...training import Request
from ..bedside.derive import one_row_each, read_repeated
from ..bedside.history import DATE_NAMES, ONSET, TREATMENT, Histories, read_histories
from ..bedside.inputs import AGE, BMI, CHARLSON, GLEASON, NODES, ON_ADT, PSA
from ..bedside.men import Men
from ..bedside.settings import LandmarkSettings
from ..bedside.treatments import ARMS, OFF_ADT, ON_ADT_ALONE
from .landmark import LandmarkCohort

KNOWN_INPUTS: list[Input] = [AGE, PSA, GLEASON, NODES, BMI, CHARLSON]
_SAME_TIME_MONTHS = 3
_NOT_INPUTS = (PATIENT_ID, *DATE_NAMES, ONSET, TREATMENT, ON_ADT.name)


def prepare_training_data(request: Request) -> Intake:
    return men_to_compare(request)[1]


def men_to_compare(request: Request) -> tuple[LandmarkCohort, Intake]:
    landmark = settings_of(request).landmark_months
    men, intake = prepare_visits(request, landmark, request.coding.date_order)
    if absent := [arm for arm in ARMS if arm not in men.arms]:
        raise InputError(
            f"{TREATMENT}: no man's is {absent[0]} at the landmark, so there is nothing to compare."
        )
    return men, intake


def settings_of(request: Request) -> LandmarkSettings:
    usual, options = LandmarkSettings(), request.options
    return LandmarkSettings(
        landmark_months=options.get("landmark", usual.landmark_months),
        milestone_months=options.get("milestone", usual.milestone_months),
        smallest_gain=options.get("smallest_gain", 100 * usual.smallest_gain) / 100,
        folds=options.get("folds", usual.folds),
        importance_folds=options.get("importance_folds", usual.importance_folds),
        hidden_units=options.get("hidden_units", usual.hidden_units),
        seed=request.seed,
    )


@dataclass(frozen=True)
class ToLandmark:
    """One entry for each man. His follow-up is counted from `nmcrpc_date`."""

    histories: Histories
    flat: Table
    follow_up: FollowUp
    # Whose follow-up ends by the landmark.
    early: Flags
    problems: list[Remark]


def read_to_landmark(
    table: Table, coding: Coding, order: DateOrder | None, landmark_months: float
) -> ToLandmark:
    for name in (PATIENT_ID, ONSET, TREATMENT):
        if table.find(name) is None:
            raise InputError(
                f"{name}: this required column is missing. A history has one row for each visit, "
                "with patient_id, date, treatment, nmcrpc_date, time_months and event."
            )
    histories = read_histories(table, order, landmark_months)
    by_row = read_follow_up(table, coding)
    if uses_dates(table, coding):
        # By its cells, because a mapping may have the same column under two names.
        onset, *used = (np.asarray(table.find(n), dtype=str) for n in (ONSET, *by_row.columns))
        if not any(np.array_equal(each, onset) for each in used):
            raise InputError(f"follow-up: it runs {by_row.reading}, but must start on {ONSET}.")
    flat = one_row_each(histories, by_row.columns)
    by_man = read_follow_up(flat, coding)
    early = by_man.outcomes.time <= landmark_months
    problems = _first_problems(histories, by_row, by_man, early)
    return ToLandmark(histories, flat, by_man, early, problems)


def prepare_visits(
    request: Request, landmark_months: float, order: DateOrder | None = None
) -> tuple[LandmarkCohort, Intake]:
    """Follow-up is counted from `nmcrpc_date`. A column is repeated if it changes within a man.

    The `Intake` is about the table's rows: a problem in one rejects all of that man's.
    """
    found = read_to_landmark(request.table, request.coding, order, landmark_months)
    histories, flat, early, problems = found.histories, found.flat, found.early, found.problems
    given = histories.given
    candidates = np.flatnonzero(rows_without(problems, given.count) & ~early)
    if not len(candidates):
        cause = next((f" {p.name}: {p.texts[0]}." for p in problems if len(p.rows)), "")
        raise InputError(f"No usable man is followed beyond the landmark.{cause}")

    lost = check_losses(found.follow_up, problems, ~early, flat.row_numbers)

    structural = tuple(name for name in _NOT_INPUTS if name in flat.keys)
    said = replace(request.columns, ignore=(*request.columns.ignore, *structural))
    table = flat.take(candidates)
    intake = prepare_rows(table, KNOWN_INPUTS, request.coding, said)
    problems += [replace(problem, rows=candidates[problem.rows]) for problem in intake.problems]
    repeated = _repeated_inputs(histories, intake.cohort.inputs, request.columns.categories)
    visits, unread = read_repeated(histories, list(repeated.values()))
    problems += unread
    usable = rows_without(problems, given.count)
    read = candidates[intake.accepted]
    men = read[usable[read]]
    cohort = intake.cohort.take(usable[read])
    cohort = Cohort(
        [repeated.get(field.name, field) for field in cohort.inputs],
        cohort.patients | take(visits, men),
        Outcomes(cohort.outcomes.time - landmark_months, cohort.outcomes.event),
    )
    left_out = {name: why for name, why in intake.left_out.items() if name not in structural}
    notes = [*intake.notes, *_notes(histories, men, int((early & usable).sum()), list(repeated))]
    intake = Intake(
        accepted=usable[given.of_row],
        problems=_on_rows(given, problems),
        left_out=left_out,
        notes=notes,
        warnings=list(dict.fromkeys([*lost, *found.follow_up.cautions, *intake.warnings])),
        inputs=cohort.inputs,
        patients=len(cohort),
        follow_up=found.follow_up,
        cohort=cohort,
    )
    return LandmarkCohort(cohort, list(repeated), histories.intensified[men]), intake


def _first_problems(
    histories: Histories, by_row: FollowUp, by_man: FollowUp, early: Flags
) -> list[Remark]:
    given, treatment = histories.given, histories.visits.latest(histories.treatment)
    stated = rows_without(by_row.problems, len(given.table))
    outcome = {
        by_row.time_column: by_row.outcomes.time,
        by_row.event_column: np.where(stated, by_row.outcomes.event, np.nan),
    }
    differing = [
        problem
        for name, values in outcome.items()
        for problem in given.blame_each(
            name, np.where(given.differing(values), "it differs from that in his other rows", "")
        )
    ]
    wanted = histories.usable & ~early
    return [
        *histories.problems,
        *by_man.problems,
        *differing,
        *Remark.on(ONSET, wanted & np.isnan(histories.onset), REQUIRED),
        *Remark.on(TREATMENT, wanted & np.isnan(treatment), REQUIRED),
        *Remark.on(TREATMENT, wanted & (treatment == OFF_ADT), "he is not on ADT at the landmark"),
    ]


def _repeated_inputs(
    histories: Histories, inputs: list[Input], categories: tuple[str, ...]
) -> dict[str, Input]:
    """Defined again from every visit, because the latest values alone span too little."""
    visits, repeated = histories.visits, {}
    known = {field.name: field for field in KNOWN_INPUTS}
    for field in inputs:
        wide = known.get(field.name)
        if wide is None or wide.help != field.help or wide.label != field.label:
            column = visits.table.columns[visits.table.keys.index(field.name)]
            wide = infer_input(field.name, column, visits.table, field.name in map(key, categories))
        wide = wide.model_copy(update={"optional": field.optional})
        if visits.differing(check([wide], visits.table).patients[field.name]).any():
            repeated[field.name] = wide
    return repeated


def _on_rows(given: Men, problems: list[Remark]) -> list[Remark]:
    remarks = []
    for problem in problems:
        texts = np.full(given.count, "", dtype=object)
        texts[problem.rows] = problem.texts
        remarks += Remark.of_causes(problem.name, texts[given.of_row])
    return remarks


def _notes(histories: Histories, men: Integers, early: int, repeated: list[str]) -> list[str]:
    treated = histories.intensified[men]
    changed = histories.visits.last_row(histories.treatment == ON_ADT_ALONE)[men] >= 0
    notes = [
        f"Follow-up is read as counted from {ONSET}. {early:,} men whose follow-up ends by the "
        f"landmark are left out. Of the other {len(men):,}, {treated.sum():,} were intensified by "
        f"then. Repeated inputs: {', '.join(repeated) or 'none'}."
    ]
    if undated := int((treated & ~changed).sum()):
        notes.append(
            f"Intensified men with no earlier visit on ADT alone: {undated:,}. If their values "
            "were measured on the drug, the comparison of treatments is biased. Record the "
            "treatment that each man was on at each visit."
        )
    latest = (histories.visits.latest(histories.day) - histories.onset)[men] / DAYS_IN_MONTH
    if 0 < treated.sum() < len(men):
        alone, added = np.median(latest[~treated]), np.median(latest[treated])
        if abs(alone - added) > _SAME_TIME_MONTHS:
            notes.append(
                f"Inputs end a median of {added:.0f} months after {ONSET} in intensified men and "
                f"{alone:.0f} in the others, which can bias the comparison. Choose a landmark "
                "closer to when treatment starts."
            )
    return notes
