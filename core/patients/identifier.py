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
        agree = patients == len(ids) or _repeats_agree(table, first, steady)
        is_category = patients * _MOST_ROWS_EACH < len(ids)
        if blank == len(ids) or (is_category and not agree):
            continue
        if ID_HEADER.fullmatch(name) or name in _PERSON:
            named.append(((not agree, blank, patients), name, first))
        elif agree and not (blank or is_category) and 1 < patients < len(ids):
            unnamed.append(((False, 0, patients), name, first))
    # `id` and `record_id` may only number the rows.
    if any(name != "id" and "record" not in name for _, name, _ in named):
        unnamed = []
    # The fewest patients: a sample's or a treatment's own ID differs between a patient's rows.
    best = min([*named, *unnamed], key=lambda found: found[0], default=None)
    return best[1:] if best else None


def identify_visitors(table: Table, steady: Collection[str]) -> str | None:
    """The identifier's key in a table of visits, where no agreement of rows can confirm one."""
    names, is_certain = possible_visitors(table, steady)
    if names and not is_certain:
        listed = " or ".join(quoted(table.sources(name)[0]) for name in names[:5])
        raise InputError(
            f"{PATIENT_ID}: there is no such column, and these visits may be several patients'. "
            f"If {listed} says whose each is, {_ANSWER}."
        )
    return next(iter(names), None)


def possible_visitors(table: Table, steady: Collection[str]) -> tuple[list[str], bool]:
    """The keys of the columns that may say whose each visit is, and whether the first does."""
    if PATIENT_ID in table.keys:
        return [PATIENT_ID], True
    groupings: dict[str, Integers] = {}
    for name, column in _candidates(table, steady, any_text=True):
        if any(ids := known_ids(column)):
            groupings[name] = first_rows(ids)
    grouped = [name for name, first in groupings.items() if len(repeated_rows(first))]
    several = [name for name in grouped if groupings[name].any()]
    named = [name for name in groupings if ID_HEADER.fullmatch(name) or name in _PERSON]
    # A result's own number gives way to the patient's.
    if repeating := [name for name in named if name in grouped]:
        first = groupings[repeating[0]]
        return repeating, all(np.array_equal(first, groupings[name]) for name in repeating)
    return (several, False) if several else (named, True)


def likely_identifier(table: Table, steady: Collection[str]) -> str | None:
    """A key to suggest, where none is certain. A nameless count of the rows is none."""
    for name, column in _candidates(table, steady):
        ids = known_ids(column[:_ROWS_SAMPLED])
        is_long = len(ids) >= _MOST_ROWS_EACH and len(ids[0]) > 2
        is_named = _LIKE_AN_ID.search(table.sources(name)[0])
        if len(set(ids) - {""}) > _MOSTLY * len(ids) and (is_named or is_long):
            return name
    return None


def _candidates(
    table: Table, steady: Collection[str], any_text: bool = False
) -> Iterator[tuple[str, Column]]:
    for place, (name, column) in enumerate(zip(table.keys, table.columns, strict=True)):
        if name in steady or table.keys.count(name) > 1 or not table.sources(name):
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
