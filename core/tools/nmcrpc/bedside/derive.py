"""From a table of visits to one row for each man, with the flat inputs that a model takes."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Flags, Floats
from ....models.model import Model
from ....patients.batch import Patients
from ....patients.checking import Remark, column_names
from ....patients.dates import DateOrder
from ....patients.identity import PATIENT_ID
from ....patients.inputs import Input
from ....patients.table import Column, Table
from ... import rules
from .doubling import LOWEST_PSA
from .history import DATE_NAMES, TREATMENT, Histories, read_histories, read_treatments
from .inputs import ON_ADT, PRIOR_ARPI, PSA, PSADT, SHARED
from .men import Men
from .network import Networks
from .treatments import OFF_ADT, ON_INTENSIFIED
from .visits import earlier_visits

# A table with this column looks back on a cohort: its treatment is the one that was then chosen.
FOLLOW_UP = "time_months"
_OUTCOME = (FOLLOW_UP, "event")


@dataclass(frozen=True)
class DerivedFromVisits(rules.Derived):
    # None if the table was flat already.
    histories: Histories | None = None


def derive(model: Model, table: Table, order: DateOrder | None = None) -> DerivedFromVisits:
    """Each column's latest known value, and the doubling time. A flat table has them.

    A table is a history if it has dates, unless it also has the doubling time that the model asks
    for. Raises `AmbiguousDatesError` if the dates need an `order`.
    """
    network = model.predictor.structure if isinstance(model.predictor, Networks) else None
    repeated = [f.name for f in network.features if f.repeated] if network else []
    if (not network and gives_doubling_time(table)) or table.find(*DATE_NAMES) is None:
        lone = np.full(len(table), bool(repeated))
        notes = Remark.on("", lone, SHARED.say("one_visit"))
        if table.find(TREATMENT) is None:
            return DerivedFromVisits(table, notes=notes)
        each = Men(table, np.arange(len(table)), len(table))
        treatment, problems = read_treatments(each)
        flat = _with_prior_arpi(_answered(table, ON_ADT, "no", treatment == OFF_ADT), each)
        return DerivedFromVisits(flat, {}, problems, notes, echoed=table)
    histories = read_histories(table, order, network.landmark_months if network else None)
    problems, notes = list(histories.problems), list(histories.notes)
    if table.find(PATIENT_ID) is None:
        notes += Remark.on(PATIENT_ID, np.ones(1, dtype=bool), SHARED.say("one_man"))
    flat = _with_prior_arpi(one_row_each(histories), histories.given)
    if network:
        inputs = [field for field in model.card.inputs if field.name in repeated]
        visits, unread = read_repeated(histories, inputs)
        earlier = {name: values for name, values in visits.items() if name not in repeated}
        return DerivedFromVisits(flat, earlier, problems + unread, notes, histories)
    flat, doubts = with_doubling_time(histories, flat)
    warnings = [" ".join(each.warnings) for each in histories.doubling_times]
    notes += Remark.of_causes("", np.array(warnings, dtype=object))
    # Shown as a negative time, a falling PSA could pass for "10 months or less".
    shown = np.array([each.months or np.nan for each in histories.doubling_times])
    echoed = _with_column(flat, PSADT, np.minimum(shown, PSADT.maximum))
    return DerivedFromVisits(flat, {}, problems + doubts, notes, histories, echoed=echoed)


def _with_prior_arpi(flat: Table, men: Men) -> Table:
    """Any visit on the drug counts, even one after the landmark."""
    if flat.find(FOLLOW_UP) is not None:
        return flat
    on_drug = read_treatments(men)[0] == ON_INTENSIFIED
    return _answered(flat, PRIOR_ARPI, "yes", men.last_row(on_drug) >= 0)


def _answered(flat: Table, question: Input, answer: str, men: Flags) -> Table:
    """What his treatments show outranks what was stated."""
    if not men.any():
        return flat
    stated = flat.find(*column_names(question))
    return _with_column(flat, question, np.where(men, answer, "" if stated is None else stated))


def gives_doubling_time(table: Table) -> bool:
    return any(table.find(name) is not None for name in column_names(PSADT))


def with_doubling_time(histories: Histories, flat: Table) -> tuple[Table, list[Remark]]:
    """The table with that column, negative where PSA is not rising, and why some have none."""
    doubling = histories.doubling_times
    status = np.array([each.status for each in doubling])
    too_few = SHARED.say("too_few", lowest=LOWEST_PSA)
    months = np.array([min(each.months or np.nan, PSADT.maximum) for each in doubling])
    months[status == "not_rising"] = PSADT.minimum
    flat = _with_column(_with_column(flat, PSA, _latest_psa(histories)), PSADT, months)
    return flat, Remark.on(PSADT.name, status == "insufficient", too_few)


def one_row_each(histories: Histories, outcome: tuple[str, ...] = _OUTCOME) -> Table:
    """Each column's latest known cell. Only the name and outcome may come from later visits."""
    given, visits = histories.given, histories.visits
    table = given.table
    columns = [
        given.latest_cells(whole) if name in (PATIENT_ID, *outcome) else visits.latest_cells(own)
        for name, whole, own in zip(table.keys, table.columns, visits.table.columns, strict=True)
    ]
    first_rows = np.unique(given.of_row, return_index=True)[1]
    flat = replace(table, columns=columns, row_numbers=table.row_numbers[first_rows])
    # Already read, in whatever unit and with the decimal mark of the whole column.
    if not np.isnan(histories.psa).all():
        flat = _with_column(flat, PSA, visits.latest(histories.psa))
    return _answered(flat, ON_ADT, "no", visits.latest(histories.treatment) == OFF_ADT)


def _latest_psa(histories: Histories) -> Floats:
    """Where the doubling time has merged the latest day's results, their mean."""
    latest = histories.visits.latest(histories.psa)
    for man, doubling in enumerate(histories.doubling_times):
        if len(doubling.psa):
            latest[man] = doubling.psa[-1]
    return latest


def read_repeated(histories: Histories, inputs: list[Input]) -> tuple[Patients, list[Remark]]:
    """Each man's latest and earlier values, and the bad cells."""
    by_visit, problems = histories.visits.check(inputs)
    latest = {name: histories.visits.latest(values) for name, values in by_visit.items()}
    # The history has those of PSA already.
    others = [problem for problem in problems if problem.name != PSA.name]
    return earlier_visits(histories, by_visit) | latest, others


def _with_column(table: Table, field: Input, column: Column) -> Table:
    table = table.with_constant(field.name, "", instead_of=column_names(field))
    return replace(table, columns=[*table.columns[:-1], column])
