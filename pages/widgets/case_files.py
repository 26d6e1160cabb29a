"""Store a file of cases, and undo an import."""

from functools import partial
from weakref import WeakKeyDictionary

import streamlit as st

from core.models.model import Model
from core.patients.identity import given_ids
from core.patients.table import Table
from core.store.imports import UNDO_DAYS, Undo
from core.workflows.cases.adding import WITHOUT_IDS, Added, add_cases
from core.workflows.cases.stored import find_cases
from core.workflows.cases.undoing import describe, effect_of_undoing, standing_imports, undo_import
from core.workflows.files.dataset import Dataset
from core.workflows.files.settle import unread_keys

from . import once
from .analyst.load_dataset import load_dataset_step
from .analyst.messages import on_page, rows_of
from .analyst.rejected import show_rejected
from .analyst.results import always_kept, apart_if_large
from .case_base import CORRECTION
from .site import act
from .user import who

_IMPORTS_SHOWN = 500


def add_from_file(model: Model) -> None:
    tool, by = model.card.tool, who()
    st.write("A patient ID that is already stored gets its follow-up updated, and is not doubled.")
    if not (dataset := load_dataset_step(model, f"cases-{tool}", to_store=True)):
        return
    key, table = f"{tool}-{dataset.sha256}", dataset.table
    keep = st.multiselect(
        "Other columns to store",
        list(dict.fromkeys(unread_keys(model.card, table, table.provenance.follow_up))),
        placeholder="None",
        help="Only the ID, follow-up and the models' inputs are stored unless you add more.",
        key=f"keep-{key}",
        width=420,
    )
    correct = st.checkbox(CORRECTION, key=f"correct-{key}")
    results: WeakKeyDictionary[Dataset, Added] = st.session_state.setdefault(
        "cases-added", WeakKeyDictionary()
    )

    def store() -> str:
        add = partial(add_cases, tool, table, dataset.coding, by, correct, keep)
        results[dataset] = apart_if_large(table, add)
        return ""

    def count_ids() -> tuple[int, int, bool]:
        ids = given_ids(table) or [""]
        distinct = list(set(filter(None, ids)))
        stored = sum(case is not None for case in find_cases(tool, distinct)) if distinct else 0
        return stored, len(distinct) - stored, all(ids)

    # Counted again after each import.
    subject = (dataset, standing_imports(tool, 1))
    if not (counts := always_kept("case-ids", subject, lambda: apart_if_large(table, count_ids))):
        return
    stored, new, all_have_ids = counts
    # With the wrong column for an ID, a later export would show as all new.
    if stored or new:
        st.write(f"IDs that are stored already: **{stored:,}**. New IDs: **{new:,}**.")
    is_stopped = not all_have_ids and not _may_lack_ids(key)
    if once.button(f"Store these {len(table):,} rows", type="primary", disabled=is_stopped):
        with st.spinner("Storing"):
            act(store)
    if added := results.get(dataset):
        _show_added(tool, table, added)


def _show_added(tool: str, table: Table, added: Added) -> None:
    """Until it is undone."""
    number = added.import_id
    effect = effect_of_undoing(tool, number) if number else None
    if number and not effect:
        return
    said, rejected = [added.sentence], added.rejected_rows
    if rejected:
        said.append(f"{rows_of(len(rejected))} rejected. Row {rejected[0]}: {added.reasons[0]}")
    show = st.warning if rejected else st.success
    show(on_page(" ".join([*said, *added.notes])), width=900)
    show_rejected(table, rejected, added.reasons, "cases")
    if number and effect:
        with st.popover("Undo this import"):
            _confirm_undo(tool, number, effect)


def _may_lack_ids(key: str) -> bool:
    advice = "If the file has IDs, press Change the mapping and choose their column."
    st.warning(f"{WITHOUT_IDS} {advice}", width=900)
    return st.checkbox("Store them without IDs", key=f"unnamed-{key}")


def undo_imports(model: Model) -> None:
    tool = model.card.tool
    st.write(f"Each file, request or form that changed a case can be undone for {UNDO_DAYS} days.")
    if not (standing := {each.id: each for each in standing_imports(tool, _IMPORTS_SHOWN)}):
        st.write("There is nothing to undo.")
        return
    number = st.selectbox(
        "Import",
        list(standing),
        None,
        lambda number: describe(standing[number]),
        key=f"undo-{tool}",
        placeholder="Choose one; the newest is first",
        width=640,
    )
    if number and (effect := effect_of_undoing(tool, number)):
        _confirm_undo(tool, number, effect)


def _confirm_undo(tool: str, number: int, effect: Undo) -> None:
    st.write(f"Cases to remove: **{effect.removed:,}**. To restore: **{effect.restored:,}**.")
    if effect.left:
        st.write(f"To stay, as a later import has them too: **{effect.left:,}**.")
    if once.button(f"Undo import {number}", type="primary"):
        act(lambda: undo_import(tool, number, who()))
