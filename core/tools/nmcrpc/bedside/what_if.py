"""One man's what-ifs, among them his next PSA."""

from collections.abc import Callable, Mapping

import numpy as np

from ....arrays import Floats
from ....models.model import Model
from ....models.what_if import Outcomes, WhatIf, positions_of
from ....patients.batch import Patients, count, take
from ....patients.checking import check, column_names
from ....patients.dates import DAYS_IN_MONTH
from ....patients.identity import PATIENT_ID
from ....patients.inputs import Input, Slider
from ....patients.spelling import key
from ....patients.table import Table
from .derive import derive
from .eligibility import no_recommendation
from .history import DATE, DATE_NAMES, Histories
from .inputs import PSA, PSADT
from .treatments import ARMS

_MONTHS_TO_NEXT_PSA = 3
_NEXT_PSA = PSA.model_copy(
    update={"name": "next_psa", "label": f"Next PSA (in {_MONTHS_TO_NEXT_PSA} months)"}
)


def treatment_what_if(
    model: Model,
    patient: Patients,
    histories: Histories | None,
    months: Floats,
    moved: Mapping[str, int],
    refusals: Callable[[Patients], dict[int, str]],
) -> WhatIf:
    """With a history, the PSA slider adds a visit, and so moves the doubling time too.

    `refusals` says, by row, why a changed man gets no figure.
    """
    inputs = list(model.card.inputs)
    next_psa, later = _NEXT_PSA, None
    if histories and any(field.name == PSA.name for field in inputs):
        top = max(20, int(np.ceil(3 * patient[PSA.name][0] / 10)) * 10)
        next_psa = _NEXT_PSA.model_copy(
            update={"slider": Slider(start=top / 40, stop=top, step=top / 40)}
        )
        later = _with_next_visit(model, histories, next_psa)
        inputs = [next_psa if field.name == PSA.name else field for field in inputs]

    def predict(batch: Patients) -> Outcomes:
        changed = _after_next_visit(batch, patient, next_psa, later) if later else batch
        curves = model.predictor.predict(changed, months, interval=False).arms
        cautions = {
            int(row): r.texts[0] for r in no_recommendation(model, changed) for row in r.rows
        }
        by_arm = np.stack([curves[arm].values for arm in ARMS], axis=1)
        return Outcomes(by_arm, refusals(changed), cautions, changed)

    return WhatIf(inputs, patient | {next_psa.name: np.array([np.nan])}, moved, predict)


def _with_next_visit(model: Model, histories: Histories, field: Input) -> Patients:
    """One man for each position of the slider: his own visits, and one more."""
    table, values = histories.visits.table, positions_of(field, np.nan)
    # The history moves back, since a visit in the future would be rejected.
    earlier = histories.day - round(_MONTHS_TO_NEXT_PSA * DAYS_IN_MONTH)
    days = np.append(earlier, histories.day.max())
    psa = np.array(
        [
            f"<{v}" if low else v
            for v, low in zip(histories.psa, histories.undetectable, strict=True)
        ],
        dtype=object,
    )
    own = {DATE: days.astype("datetime64[D]").astype(str), PSA.name: np.append(psa, "")}
    others = {
        name: np.append(column.astype(object), "")
        for name, column in zip(table.keys, table.columns, strict=True)
        if name not in (PATIENT_ID, "nmcrpc_date", *DATE_NAMES, *map(key, column_names(PSA)))
    }
    columns = {name: np.tile(c.astype(object), len(values)) for name, c in (own | others).items()}
    columns[PSA.name][len(days) - 1 :: len(days)] = values
    columns[PATIENT_ID] = np.repeat(np.arange(len(values)), len(days))
    everyone = Table(list(columns), list(columns.values()), np.arange(len(days) * len(values)) + 1)
    derived = derive(model, everyone)
    fields = [each for each in model.card.inputs if each.name in (PSA.name, PSADT.name)]
    return check(fields, derived.table).patients | derived.visits


def _after_next_visit(batch: Patients, own: Patients, field: Input, later: Patients) -> Patients:
    """A doubling time that has been moved by hand outranks the one that the next PSA gives."""
    has_next = ~np.isnan(batch[field.name])
    place = np.searchsorted(positions_of(field, np.nan), np.nan_to_num(batch[field.name]))
    changed, blank = dict(batch), np.full(count(batch), np.nan)
    for name, values in take(later, place).items():
        before = batch.get(name, blank)
        by_hand = before != own[name][0] if name == PSADT.name else np.False_
        changed[name] = np.where(has_next & ~by_hand, values, before)
    return changed
