"""Find the column that says which patient each row is about, by its name and its values."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ..arrays import Integers
from ..errors import InputError
from .dates import is_date
from .identity import ID_HEADER, PATIENT_ID, known_ids
from .repeats import first_rows, known_values, repeated_rows
from .spelling import quoted
from .table import Column, Table

# As in `RegNr` or `study_code`. A hospital or a sample has one too, so the values must bear it out.
_LIKE_AN_ID = re.compile(r"(id|nr|(?<![a-z])no|num|number|nummer|code|key|name)$", re.IGNORECASE)
# Under these a name may stand, which must not be stored for an identifier unasked.
_PERSON = ("patient", "subject", "participant")
_CODE = re.compile(r"(?=.*\d)[\w#/-]+")
_ROWS_SAMPLED = 2_000
# With more rows than this for each value, a column holds categories.
_MOST_ROWS_EACH = 20
_MOSTLY = 0.9
_ANSWER = f"rename it {PATIENT_ID} or map it. If not, map {PATIENT_ID} to null (not in the file)"


def identify_patients(table: Table, steady: Collection[str]) -> tuple[str, Integers] | None:
    """The identifier's key, and the first row of each row's patient.

    `steady` has the keys of the columns that are read, in which one patient's rows must agree.
    A column without a usual name counts only if its repeats agree there.
    """
    if (column := table.find(PATIENT_ID)) is not None:
        return PATIENT_ID, first_rows(known_ids(column))
    named, unnamed = [], []
    for name, column in _candidates(table, steady):
        ids = known_ids(column)
        first = first_rows(ids)
        blank, patients = ids.count(""), np.count_nonzero(first == np.arange(len(first)))
        if blank == len(ids) or patients * _MOST_ROWS_EACH < len(ids):
            continue
        agree = patients == len(ids) or _repeats_agree(table, first, steady)
        if ID_HEADER.fullmatch(name) or name in _PERSON:
            named.append(((not agree, blank, patients), name, first))
        elif agree and not blank and 1 < patients < len(ids):
            unnamed.append(((False, 0, patients), name, first))
    # `id` and `record_id` may only number the rows.
    if any(name != "id" and "record" not in name for _, name, _ in named):
        unnamed = []
    # The fewest patients: a sample's or a treatment's own ID differs between a patient's rows.
    best = min([*named, *unnamed], key=lambda found: found[0], default=None)
    return best[1:] if best else None


def identify_visitors(table: Table, steady: Collection[str]) -> str | None:
    """The identifier's key in a table of visits, where no agreement of rows can confirm one."""
    if PATIENT_ID in table.keys:
        return PATIENT_ID
    groupings: dict[str, Integers] = {}
    for name, column in _candidates(table, steady, any_text=True):
        if any(ids := known_ids(column)):
            groupings[name] = first_rows(ids)
    grouped = {name: first for name, first in groupings.items() if len(repeated_rows(first))}
    named = [name for name in groupings if ID_HEADER.fullmatch(name) or name in _PERSON]
    # A result's own number gives way to the patient's.
    named = [name for name in named if name in grouped] or named
    if named and all(np.array_equal(groupings[named[0]], groupings[name]) for name in named):
        return named[0]
    if doubtful := named or [name for name, first in grouped.items() if first.any()]:
        listed = " or ".join(quoted(table.names[table.keys.index(name)]) for name in doubtful[:5])
        raise InputError(
            f"{PATIENT_ID}: there is no such column, and these visits may be several patients'. "
            f"If {listed} says whose each is, {_ANSWER}."
        )
    return None


def likely_identifier(table: Table, steady: Collection[str]) -> str | None:
    """A header to suggest, where none is certain. It may be only a row's number."""
    for name, column in _candidates(table, steady):
        header, ids = table.names[table.keys.index(name)], known_ids(column[:_ROWS_SAMPLED])
        counts_rows = ids[1:] == [str(int(each) + 1) for each in ids[:-1] if each.isdecimal()]
        if len(set(ids) - {""}) > _MOSTLY * len(ids) and (
            _LIKE_AN_ID.search(header) or not (counts_rows or name == "row")
        ):
            return header
    return None


def _candidates(
    table: Table, steady: Collection[str], any_text: bool = False
) -> Iterator[tuple[str, Column]]:
    for place, (name, column) in enumerate(zip(table.keys, table.columns, strict=True)):
        if name in steady or table.keys.count(name) > 1:
            continue
        if ID_HEADER.fullmatch(name):
            yield name, column
            continue
        sample = known_ids(column[:: -(-len(column) // 50)])
        if not (cells := set(sample) - {""}) or any(map(is_date, cells - _digits(cells))):
            continue
        stands_out = not place or name in _PERSON or bool(_LIKE_AN_ID.search(table.names[place]))
        is_text = all(sample) and any(re.search(r"[^\W\d]", cell) for cell in cells)
        is_long = all(sample) and all(len(cell) > 3 and cell.isdigit() for cell in cells)
        is_code = (stands_out or is_text) and all(map(_CODE.fullmatch, cells))
        if is_code or (any_text and (stands_out or is_text or is_long)):
            yield name, column


def _digits(cells: set[str]) -> set[str]:
    """An ID of five or eight digits can pass for a date."""
    return set(filter(str.isdigit, cells))


def _repeats_agree(table: Table, first: Integers, steady: Collection[str]) -> bool:
    rows = repeated_rows(first)
    rows = rows[np.argsort(first[rows], kind="stable")[:_ROWS_SAMPLED]]
    read = [
        column
        for name, column in zip(table.keys, table.columns, strict=True)
        if name in steady and name not in table.provenance.constants
    ]
    differing = {
        patient
        for column in read
        for patient, values in known_values(column[rows], first[rows]).items()
        if len(values) > 1
    }
    return len(read) > 1 and len(differing) <= (1 - _MOSTLY) * len(set(first[rows].tolist()))
