"""A column that gives the unit of the number beside it."""

from collections.abc import Collection, Sequence

import numpy as np

from .checking import column_names, own_names
from .inputs import Input, NumberInput
from .resemblance import words
from .spelling import key, means_unknown
from .table import Column, Table, as_text, distinct_cells, evenly, name_key

_UNIT_WORDS = {"unit", "units", "uom"}
_MOST_UNITS = 8


def with_units(table: Table, inputs: Sequence[Input], unread: Collection[str]) -> Table:
    """Write the unit into each number's own cell, where it is read or rejected like any other."""
    numbers = {
        table.keys.index(name): field
        for field in inputs
        if isinstance(field, NumberInput) and field.unit
        for name in set(map(name_key, column_names(field))).intersection(table.keys)
        if name not in table.provenance.constants
    }
    for place, name in enumerate(table.keys):
        if name in unread and (owner := _owner(table, place, numbers)) is not None:
            field, own = numbers[owner], table.keys[owner]
            said = _units(table.columns[place])
            if said != {key(field.unit)} or own not in map(key, own_names(field)):
                table = table.with_columns(
                    {own: _joined(table.columns[owner], table.columns[place])}
                )
            table = table.with_sources(own, *table.sources(own), table.names[place])
            table = table.noting(with_units=table.provenance.with_units | {own})
    return table


def _units(column: Column) -> set[str]:
    return {key(cell) for cell in distinct_cells(column)[0] if not means_unknown(cell)}


def _owner(table: Table, place: int, numbers: dict[int, NumberInput]) -> int | None:
    """The place of the number whose units this column holds, going by its header or its values."""
    header, column = set(words(table.names[place])), table.columns[place]
    is_named = bool(header & _UNIT_WORDS)
    if not (is_named or any("/" in str(cell) for cell in evenly(column, 20))):
        return None
    if column.dtype.kind not in "OU" or not 0 < len(said := _units(column)) <= _MOST_UNITS:
        return None
    if any(unit[:1].isdigit() and "_" not in unit for unit in said):
        return None
    subject = {word for word in header - _UNIT_WORDS if not word.isdigit()}
    if is_named and subject:
        for at, field in numbers.items():
            written = words(table.sources(table.keys[at])[0])
            if subject <= {*written, *words(field.name), *words(field.label)}:
                return at
    fitting = [
        at
        for at, field in numbers.items()
        if said & {key(field.unit), *(key(unit.name) for unit in field.other_units)}
    ]
    # `glucose_unit` is not about testosterone, wherever it stands.
    others = {word for at, name in enumerate(table.names) if at != place for word in words(name)}
    if is_named and subject & others:
        return None
    return place - 1 if place - 1 in fitting else fitting[0] if len(fitting) == 1 else None


def _joined(numbers: Column, units: Column) -> Column:
    (cells, places), (names, unit_places) = distinct_cells(numbers), distinct_cells(units)
    pairs, of_row = np.unique(places * len(names) + unit_places, return_inverse=True)
    texts = []
    for pair in pairs.tolist():
        cell, unit = cells[pair // len(names)], names[pair % len(names)]
        # A blank unit among others is not taken for the usual one.
        said = "(no unit)" if means_unknown(unit) else as_text(unit)
        texts.append(cell if means_unknown(cell) else f"{as_text(cell)} {said}")
    return np.array(texts, dtype=object)[of_row]
