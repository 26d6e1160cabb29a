"""Rows that repeat a patient or hold none."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, Integers
from .checking import Remark, column_names
from .identity import all_differ, given_ids, id_header, identity
from .inputs import Input
from .spelling import BETWEEN_ROWS, key, means_unknown
from .table import Column, Table, as_text, cells_that, distinct_cells, name_key, numbered


def first_rows(ids: Sequence[str]) -> Integers:
    """For each row, its patient's first. A row without an ID is a patient of its own."""
    rows = np.arange(len(ids))
    if all_differ(ids):
        return rows
    written, places = numbered(ids)
    kinds, kind_of = numbered(list(map(identity, written)))
    places = kind_of[places]
    first = np.unique(places, return_index=True)[1][places]
    return np.where(places == kinds.index(""), rows, first) if "" in kinds else first


def repeated_rows(first: Integers) -> Integers:
    """Every row of the patients who have several."""
    return np.flatnonzero(np.bincount(first)[first] > 1)


def known_values(column: Column, first: Integers) -> dict[int, list[str]]:
    """By each patient's first row, the different values in the patient's rows."""
    cells, places = distinct_cells(column)
    keys = [None if means_unknown(cell) else key(cell) for cell in cells]
    found: dict[int, dict[str, str]] = {}
    pairs = first * len(cells) + places
    for pair in pairs[np.sort(np.unique(pairs, return_index=True)[1])].tolist():
        patient, place = divmod(pair, len(cells))
        if (name := keys[place]) is not None:
            found.setdefault(patient, {}).setdefault(name, as_text(cells[place]))
    return {patient: list(values.values()) for patient, values in found.items()}


def merged(table: Table, first: Integers) -> Table:
    """One row for each patient, with each column's one known value.

    Values that differ are joined, so that whatever reads that column rejects the patient.
    """
    rows = repeated_rows(first)
    if not len(rows):
        return table
    is_first = first == np.arange(len(first))
    result, place = table.take(is_first), is_first.cumsum() - 1
    varying = []
    for at, (name, column) in enumerate(zip(table.keys, table.columns, strict=True)):
        own = rows[column[rows] != column[first[rows]]]
        if not len(own) or name == id_header(table):
            continue
        own = np.union1d(own, first[own])
        values = known_values(column[own], first[own])
        result.columns[at] = cells = result.columns[at].astype(object)
        cells[place[list(values)]] = [BETWEEN_ROWS.join(each) for each in values.values()]
        if any(len(each) > 1 for each in values.values()):
            varying.append(name)
    # What rejects one of a patient's rows rejects the patient.
    rejected = [
        (header, cause, table.row_numbers[first[np.isin(table.row_numbers, numbers)]])
        for header, cause, numbers in table.provenance.rejected
    ]
    return result.noting(varying=tuple(varying), rejected=tuple(rejected))


def row_problems(table: Table, inputs: Sequence[Input] = ()) -> list[Remark]:
    """Why some rows are not patients to count: see `set_aside` and `repeats`."""
    return [*set_aside(table, inputs), *repeats(table)]


def set_aside(table: Table, inputs: Sequence[Input]) -> list[Remark]:
    """The rows that were rejected when the table was settled, and those with none of `inputs`."""
    problems = []
    for name, cause, numbers in table.provenance.rejected:
        problems += Remark.on(name, np.isin(table.row_numbers, numbers), cause)
    # In a record, a patient about whom nothing is known is asked for on purpose.
    if not table.from_records and all(field.optional for field in inputs):
        text = "This row holds none of the model's inputs, so it is not taken for a patient."
        problems += Remark.on("", _without_input(table, inputs), text)
    return problems


def repeats(table: Table) -> list[Remark]:
    """A patient in two rows could be learned from in one fold and tested on in another."""
    if table.provenance.is_merged or (ids := given_ids(table)) is None:
        return []
    first = first_rows(ids)
    rows = np.flatnonzero(first != np.arange(len(first)))
    texts = [f"the same patient as row {number}" for number in table.row_numbers[first[rows]]]
    return [Remark(id_header(table) or "", rows, texts)] if len(rows) else []


def _without_input(table: Table, inputs: Sequence[Input]) -> Flags:
    names = {name_key(name) for field in inputs for name in column_names(field)}
    names -= table.provenance.constants
    columns = [c for name, c in zip(table.keys, table.columns, strict=True) if name in names]
    empty = np.full(len(table), bool(columns))
    for column in columns:
        if not empty.any():
            break
        cells = column[empty]
        empty[empty] = (
            np.isnan(cells) if cells.dtype.kind in "iuf" else cells_that(means_unknown, cells)
        )
    return empty
