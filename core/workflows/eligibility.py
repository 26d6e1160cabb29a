"""Decide who gets a figure, and what must be said beside it. Pages and files both come here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags
from ..errors import InputError
from ..models.card import Card
from ..models.model import Model
from ..patients.batch import Patients, count, meets
from ..patients.checking import Remark, check, column_names, rows_without
from ..patients.dates import DateOrder
from ..patients.seer import without_node_codes
from ..patients.spelling import key
from ..patients.table import Table
from ..tools.rules import Derived, Excluded, Rules
from ..tools.tool import find_tool

# With fewer similar patients than this behind it, a figure carries a warning.
FEW_SIMILAR = 30


@dataclass(frozen=True)
class Eligibility:
    table: Table
    patients: Patients
    problems: list[Remark]
    # Among the rows without a problem, and one reason at most for each.
    excluded: Excluded
    cautions: list[Remark]
    accepted: Flags
    derived: Derived


def rules_of(card: Card) -> Rules:
    return find_tool(card.tool).rules


def check_eligibility(model: Model, table: Table, order: DateOrder | None = None) -> Eligibility:
    card, rules = model.card, rules_of(model.card)
    derived = rules.derive(model, table, order)
    counted, codes = without_node_codes(derived.table)
    checked = check(card.inputs, counted)
    _require_some_input(card, derived.table)
    patients, implied = rules.complete(card, checked.patients | derived.visits)
    accepted = np.ones(len(derived.table), dtype=bool)
    problems = []
    # What follows from an earlier kind of problem, such as a value that is then missing, is noise.
    for found in (derived.problems, checked.problems, rules.contradictions(card, patients)):
        problems += [kept for problem in found for kept in problem.among(accepted)]
        if found:
            accepted &= rows_without(found, len(accepted))
    excluded = []
    for rule, applies in exclusions(model, patients):
        if np.count_nonzero(rows := applies & accepted):
            excluded.append((rule, rows))
            accepted &= ~rows
    remarks = [
        *derived.notes,
        *implied,
        *(c for c in codes if c.name in patients),
        *checked.adjustments,
        *cautions_on(model, patients),
    ]
    cautions = [kept for remark in remarks for kept in remark.among(accepted)]
    echoed = derived.table if derived.echoed is None else derived.echoed
    return Eligibility(echoed, patients, problems, excluded, cautions, accepted, derived)


def _require_some_input(card: Card, table: Table) -> None:
    """Where every input may be unknown, the wrong file would otherwise get the average curve."""
    if all(field.optional for field in card.inputs) and table.names:
        accepted = (key(name) for field in card.inputs for name in column_names(field))
        if set(table.keys).isdisjoint(accepted):
            names = ", ".join(field.name for field in card.inputs)
            raise InputError(
                f"patients: no column is one of this model's inputs, which are {names}."
            )


def exclusions(model: Model, patients: Patients) -> Excluded:
    """The first that applies is the reason to give."""
    card = model.card
    on_card = [(rule, meets(rule.when, card.inputs, patients)) for rule in card.exclusions]
    return on_card + rules_of(card).exclusions(model, patients)


def cautions_on(model: Model, patients: Patients) -> list[Remark]:
    """Those that follow from the values, and not from how they were written."""
    card = model.card
    remarks = list(rules_of(card).cautions(model, patients))
    for caution in card.cautions:
        remarks += Remark.on("", meets(caution.when, card.inputs, patients), caution.text)
    return remarks


def unknown_inputs(card: Card, patients: Patients) -> Iterator[tuple[str, Flags]]:
    """Each input that the model uses, and where it is unknown, if it is anywhere."""
    not_needed = rules_of(card).not_needed(patients)
    for field in card.inputs:
        if field.optional and card.counts(field.name):
            if not np.count_nonzero(gap := np.isnan(patients[field.name])):
                continue
            if field.asked_when:
                gap &= meets(field.asked_when, card.inputs, patients)
            if field.name in not_needed:
                gap &= ~not_needed[field.name]
            if np.count_nonzero(gap):
                yield field.name, gap


def few_similar(card: Card, patients: Patients) -> Flags:
    if card.cohort is None:
        return np.zeros(count(patients), dtype=bool)
    return card.cohort.similar_patients(patients) < FEW_SIMILAR
