"""How a site's file translates into Oncurve's names and values. It can be saved as JSON."""

import json
from dataclasses import replace

import numpy as np
from pydantic import ValidationError

from ...errors import InputError
from ...patients.spelling import key, quoted
from ...patients.table import Column, Table, distinct_cells
from ...record import Record
from ...survival.follow_up import Coding

FORMAT_VERSION = 1
MOST_BYTES = 1_000_000


class ColumnSource(Record):
    """The file's column for one of Oncurve's."""

    column: str
    # A cell that is not listed, or has None, is read as it stands.
    values: dict[str, str | None] = {}


class FileMapping(Record):
    format_version: int = FORMAT_VERSION
    tool: str
    # None says that the file lacks it, even if a column has that name.
    columns: dict[str, ColumnSource | None] = {}
    same_for_all: dict[str, str] = {}
    follow_up: Coding = Coding()
    # The outcome columns, for a tool that learns scores.
    scores: tuple[str, ...] = ()

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def read_mapping(name: str, data: bytes, tool: str) -> FileMapping:
    if len(data) > MOST_BYTES:
        raise InputError(f"{name}: a mapping holds {MOST_BYTES // 10**6} MB at most.")
    try:
        fields = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: this is not a saved mapping ({error}).") from None
    if not isinstance(fields, dict) or "format_version" not in fields:
        raise InputError(f"{name}: this is not a saved mapping, as it has no format_version.")
    if key(str(fields["format_version"])) != str(FORMAT_VERSION):
        raise InputError(
            f"{name}: its format_version is {quoted(str(fields['format_version']))}, and this "
            f"version of Oncurve reads {FORMAT_VERSION}."
        )
    try:
        mapping = FileMapping.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{name}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    if twice := mapping.columns.keys() & mapping.same_for_all.keys():
        raise InputError(f"{name}: {quoted(min(twice))} is in both columns and same_for_all.")
    if key(mapping.tool) != key(tool):
        raise InputError(f"{name}: this mapping is for {quoted(mapping.tool)}, not {tool}.")
    return mapping


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"{quoted(name)} is given twice")
        fields[name] = value
    return fields


def apply_mapping(mapping: FileMapping, table: Table, headers: dict[str, list[str]]) -> Table:
    """A mapped column takes its source's place, and the others stay.

    `headers` has the keys that would be read as each of Oncurve's names. A column that has
    one and was not chosen gets `_in_file` added, so that it is kept but not read.
    """
    made: dict[str, list[tuple[str, Column]]] = {}
    for name, source in mapping.columns.items():
        if source is None:
            continue
        if (column := table.find(source.column)) is None:
            raise InputError(
                f"{name}: the mapping takes it from {quoted(source.column)}, which is not a "
                f"column. {table.found}"
            )
        made.setdefault(key(source.column), []).append((name, recoded(column, source.values)))
    given = [*mapping.columns, *mapping.same_for_all]
    taken = {header for name in given for header in headers.get(name, [key(name)])}
    columns: list[tuple[str, Column]] = []
    for name, known, column in zip(table.names, table.keys, table.columns, strict=True):
        columns += made.get(known) or [(f"{name}_in_file" if known in taken else name, column)]
    for name, value in mapping.same_for_all.items():
        columns.append((name, np.full(len(table), value, object)))
    chosen = {key(name): source for name, source in mapping.columns.items() if source}
    sources = {key(f"{name}_in_file"): table.sources(name) for name in taken & set(table.keys)}
    sources |= {name: table.sources(key(source.column)) for name, source in chosen.items()}
    sources |= dict.fromkeys(map(key, mapping.same_for_all), ())
    return replace(table, names=[n for n, _ in columns], columns=[c for _, c in columns]).noting(
        sources={**table.provenance.sources, **sources},
        mapped={name: source.values for name, source in chosen.items()},
        absent=frozenset(key(name) for name, source in mapping.columns.items() if not source),
    )


def recoded(column: Column, values: dict[str, str | None]) -> Column:
    new = {key(cell): value for cell, value in values.items() if value is not None}
    if not new:
        return column
    cells, places = distinct_cells(column)
    return np.array([new.get(key(cell), cell) for cell in cells], dtype=object)[places]
