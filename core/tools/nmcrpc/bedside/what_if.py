"""What one more PSA result would change."""

import numpy as np

from ....models.model import Model
from ....models.what_if import positions_of
from ....patients.batch import Patients, count, take
from ....patients.checking import check, column_names
from ....patients.dates import DAYS_IN_MONTH
from ....patients.identity import PATIENT_ID
from ....patients.inputs import Input, Slider
from ....patients.spelling import key
from ....patients.table import Table
from .derive import derive
from .history import DATE, DATE_NAMES, ONSET, Histories
from .inputs import PSA, PSADT

_MONTHS_TO_NEXT_PSA = 3


class NextVisit:
    """`field` is the slider of his next PSA."""

    def __init__(self, model: Model, patient: Patients, histories: Histories) -> None:
        top = max(20, int(np.ceil(3 * patient[PSA.name][0] / 10)) * 10)
        label = f"Next PSA (in {_MONTHS_TO_NEXT_PSA} months)"
        slider = Slider(start=top / 40, stop=top, step=top / 40)
        self.field = PSA.model_copy(update={"name": "next_psa", "label": label, "slider": slider})
        self._own, self._later = patient, _with_next_visit(model, histories, self.field)

    def after(self, batch: Patients) -> Patients:
        """A doubling time that was moved by hand outranks the one that the next PSA gives."""
        asked = batch[self.field.name]
        place = np.searchsorted(positions_of(self.field, np.nan), np.nan_to_num(asked))
        changed, blank = dict(batch), np.full(count(batch), np.nan)
        for name, values in take(self._later, place).items():
            before = batch.get(name, blank)
            by_hand = before != self._own[name][0] if name == PSADT.name else np.False_
            changed[name] = np.where(~np.isnan(asked) & ~by_hand, values, before)
        return changed


def _with_next_visit(model: Model, histories: Histories, field: Input) -> Patients:
    """One man for each position of the slider: his own visits, and one more."""
    table, values = histories.visits.table, positions_of(field, np.nan)
    # The history moves back, since a visit in the future would be rejected.
    earlier = histories.day - round(_MONTHS_TO_NEXT_PSA * DAYS_IN_MONTH)
    days = np.append(earlier, histories.day.max())
    psa = histories.psa.astype(object)
    psa[histories.undetectable] = [f"<{limit}" for limit in psa[histories.undetectable]]
    own = {DATE: days.astype("datetime64[D]").astype(str), PSA.name: np.append(psa, "")}
    others = {
        name: np.append(column.astype(object), "")
        for name, column in zip(table.keys, table.columns, strict=True)
        if name not in (PATIENT_ID, ONSET, *DATE_NAMES, *map(key, column_names(PSA)))
    }
    columns = {name: np.tile(c.astype(object), len(values)) for name, c in (own | others).items()}
    columns[PSA.name][len(days) - 1 :: len(days)] = values
    columns[PATIENT_ID] = np.repeat(np.arange(len(values)), len(days))
    everyone = Table(list(columns), list(columns.values()), np.arange(len(days) * len(values)) + 1)
    derived = derive(model, everyone)
    fields = [each for each in model.card.inputs if each.name in (PSA.name, PSADT.name)]
    return check(fields, derived.table).patients | derived.visits
