"""Score a table of patients. REST, the command line and Python all come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..models.card import Card, Exclusion
from ..models.model import Model
from ..patients.batch import Patients, distinct, meets, take
from ..patients.checking import Checked, Remark, check, column_names
from ..patients.spelling import key, quoted
from ..patients.table import Column, Table

# With fewer similar patients than this behind it, a figure carries a warning.
FEW_SIMILAR = 30
MOST_TIMES = 500
MOST_RESULTS = 50_000_000


@dataclass(frozen=True)
class Prediction:
    """One row for each patient, in order: the columns given, results, model, basis and note."""

    columns: dict[str, Column]
    accepted: Flags

    def records(self) -> Iterator[dict[str, Any]]:
        for row in zip(*(column.tolist() for column in self.columns.values()), strict=True):
            yield dict(
                zip(self.columns, (cell if cell == cell else None for cell in row), strict=True)
            )


def predict(
    model: Model, table: Table, at: Sequence[float] | None = None, survived: float = 0
) -> Prediction:
    card = model.card
    months = months_to_report(card, at, survived)
    if not len(table):
        raise InputError("patients: none were given.")
    if len(table) * len(months) > MOST_RESULTS:
        raise InputError(f"at: patients times months may be {MOST_RESULTS:,} at most.")
    checked = check(card.inputs, table)
    _require_some_input(card, table)
    accepted, refusals = checked.accepted.copy(), list(checked.problems)
    for exclusion, excluded in exclusions(card, checked.patients):
        refusals += Remark.on("", excluded & accepted, _withheld(exclusion))
        accepted &= ~excluded
    different, place = distinct(take(checked.patients, accepted))
    results: dict[str, Column] = {}
    for name, values in model.predictor.predict(different, months, survived).columns():
        results[name] = np.full(len(table), np.nan)
        results[name][accepted] = values[place]
    if survived:
        results["survived_months"] = np.full(len(table), float(survived))
    results["model"] = _repeated(card.name, len(table))
    results["basis"] = _repeated(card.basis, len(table))
    results["note"] = join_remarks([*refusals, *_cautions(card, checked, accepted)], len(table))
    return Prediction(_passed_through(table, results) | results, accepted)


def _require_some_input(card: Card, table: Table) -> None:
    """Where every input may be unknown, the wrong file would otherwise get the average curve."""
    if all(field.optional for field in card.inputs) and table.names:
        accepted = {key(name) for field in card.inputs for name in column_names(field)}
        if not accepted & set(table.keys):
            names = ", ".join(field.name for field in card.inputs)
            raise InputError(
                f"patients: no column is one of this model's inputs, which are {names}."
            )


def months_to_report(card: Card, at: Sequence[float] | None, survived: float) -> Floats:
    last = card.last_month
    if not 0 <= survived < last:
        raise InputError(f"survived: {survived:g} months must be from 0 to under {last:g}.")
    months = list(dict.fromkeys(at)) if at else [m for m in card.usual_months if m > survived]
    if len(months) > MOST_TIMES:
        raise InputError(f"at: {len(months)} times were asked for; the limit is {MOST_TIMES}.")
    for month in months:
        if month > last:
            raise InputError(
                f"at: {month:g} months is past the end of follow-up, which is {last:g} months "
                f"for {card.name}."
            )
        if not month >= survived:
            raise InputError(f"at: {month:g} months must be from {survived:g} to {last:g}.")
    return np.array(months or [last], dtype=float)


def exclusions(card: Card, patients: Patients) -> list[tuple[Exclusion, Flags]]:
    return [(rule, meets(rule.when, card.inputs, patients)) for rule in card.exclusions]


def unknown_inputs(card: Card, patients: Patients) -> dict[str, Flags]:
    """Where each input is asked for but unknown."""
    return {
        field.name: np.isnan(patients[field.name]) & meets(field.asked_when, card.inputs, patients)
        for field in card.inputs
        if field.optional and field.name in card.cohort.spreads[-1]
    }


def with_settings(card: Card, table: Table, settings: Sequence[str]) -> Table:
    """Apply each INPUT=VALUE to every row."""
    fields = {key(name): field for field in card.inputs for name in column_names(field)}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or key(name) not in fields:
            names = ", ".join(field.name for field in card.inputs)
            raise InputError(f"--set: {quoted(setting)} must be INPUT=VALUE, for one of {names}.")
        field = fields[key(name)]
        alone = field.model_copy(update={"asked_when": {}})
        for problem in check([alone], Table.of_records([{name: value}])).problems:
            raise InputError(f"--set {problem.name}: {problem.texts[0]}.")
        table = table.with_constant(name.strip(), value, instead_of=column_names(field))
    return table


def _withheld(exclusion: Exclusion) -> str:
    advice = f" Use the model {exclusion.better_model}." if exclusion.better_model else ""
    return f"No figure: {exclusion.reason}{advice}"


def _cautions(card: Card, checked: Checked, accepted: Flags) -> Iterator[Remark]:
    yield from checked.adjustments
    gaps = {name: gap for name, gap in unknown_inputs(card, checked.patients).items() if gap.any()}
    if gaps:
        rows = np.flatnonzero(accepted & np.any(list(gaps.values()), axis=0))
        kinds, place = distinct({name: gap[rows].astype(float) for name, gap in gaps.items()})
        names = (", ".join(compress(kinds, flags)) for flags in zip(*kinds.values(), strict=True))
        texts = [f"Unknown, so averaged over: {listed}." for listed in names]
        yield Remark("", rows, [texts[at] for at in place.tolist()])
    for caution in card.cautions:
        applies = meets(caution.when, card.inputs, checked.patients)
        yield from Remark.on("", applies & accepted, caution.text)
    few = card.cohort.similar_patients(checked.patients) < FEW_SIMILAR
    yield from Remark.on("", few & accepted, "Few similar patients were in the data.")
    if card.restriction:
        yield from Remark.on("", accepted, f"{card.restriction}.")


def join_remarks(remarks: Sequence[Remark], rows: int) -> Column:
    @cache
    def extend(note: str, name: str, text: str) -> str:
        return f"{note} {name}: {text}.".lstrip() if name else f"{note} {text}".lstrip()

    notes = _repeated("", rows)
    for remark in remarks:
        old = notes[remark.rows]
        notes[remark.rows] = list(map(extend, old, [remark.name] * len(old), remark.texts))
    return notes


def _repeated(text: str, rows: int) -> Column:
    return np.array([text], dtype=object).repeat(rows)


def _passed_through(table: Table, results: dict[str, Column]) -> dict[str, Column]:
    """The given columns. One whose name is taken gets `_input` added, so nothing is lost."""
    given: dict[str, Column] = {}
    for name, column in zip(table.names, table.columns, strict=True):
        while name in given or name in results:
            name += "_input"
        given[name] = column
    return given
