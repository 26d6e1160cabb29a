"""nmCRPC files, which have one row for each visit."""

from collections.abc import Collection

import numpy as np

from ...models.card import Card
from ...models.model import Model
from ...patients.checking import REQUIRED, Remark
from ...patients.identity import PATIENT_ID
from ...patients.inputs import Choice, ChoiceInput
from ...patients.spelling import Cell
from ...patients.table import Column, Table
from ...patients.targets import ID_COLUMN, Plain, Target
from ..layout import Layout, Origin
from .bedside.derive import gives_doubling_time
from .bedside.history import DATE, DATE_NAMES, ONSET, TREATMENT, read_histories
from .bedside.inputs import PSADT, SHARED
from .bedside.network import Networks
from .bedside.treatments import ARM_LABELS, read_treatment
from .paper.simulator import simulate


class _Treatment(ChoiceInput):
    def read(self, cell: Cell) -> float:
        return read_treatment(cell)


_WRITTEN = SHARED.rest["column"]
# In the order of `read_treatment`'s codes.
_TREATMENTS = [Choice(value=v, label=label) for v, label in ({"none": "None"} | ARM_LABELS).items()]
_HISTORY: list[Target] = [
    ID_COLUMN.model_copy(update=_WRITTEN[PATIENT_ID]),
    Plain(name=DATE, other_names=list(DATE_NAMES), **_WRITTEN[DATE]),
    _Treatment(name=TREATMENT, choices=_TREATMENTS, **_WRITTEN[TREATMENT]),
    Plain(name=ONSET, **_WRITTEN[ONSET]),
]


class VisitLayout(Layout):
    derived: tuple[str, ...] = (PSADT.name,)
    start_dates: tuple[str, ...] = (ONSET,)
    visit_dates: tuple[str, ...] = DATE_NAMES

    def targets(self, card: Card) -> list[Target]:
        return [*_HISTORY, *card.inputs]

    def holds_visits(self, card: Card, table: Table) -> bool:
        is_flat = any(f.name == PSADT.name for f in card.inputs) and gives_doubling_time(table)
        return table.find(*DATE_NAMES) is not None and not is_flat

    def origin(self, card: Card, keys: Collection[str]) -> Origin:
        if any(name in keys for name in DATE_NAMES):
            return Origin("nmCRPC", [ONSET])
        return Origin("the choice of treatment", ["start_date"])

    def simulate(
        self, model: Model, default: Model, size: int, rng: np.random.Generator
    ) -> dict[str, Column]:
        table = simulate(size, int(rng.integers(2**31))).table
        columns = dict(zip(table.names, table.columns, strict=True))
        if isinstance(model.predictor, Networks):
            return columns
        # Without a landmark the latest visit is the decision's, so the one after it must go.
        man = columns[PATIENT_ID]
        return {name: column[:-1][man[:-1] == man[1:]] for name, column in columns.items()}

    def visit_problems(self, model: Model, table: Table) -> list[Remark]:
        histories = read_histories(table, landmark_months=np.inf)
        _, unread = histories.given.check(model.card.inputs)
        treatment = histories.visits.latest(histories.treatment)
        return [
            *histories.problems,
            *unread,
            *Remark.on(ONSET, np.isnan(histories.onset), REQUIRED),
            *Remark.on(TREATMENT, histories.usable & np.isnan(treatment), REQUIRED),
        ]


LAYOUT = VisitLayout
