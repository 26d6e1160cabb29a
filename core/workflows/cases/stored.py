"""Read, export and delete the cases that are stored."""

from collections.abc import Sequence

from ...patients.identity import PATIENT_ID, identity
from ...patients.table import Column
from ...store import audit, cases
from ...store.cases import Case, Row
from ...store.database import erase_traces, reading, writing
from ...tools.tool import find_tool
from .table import as_table


def delete_cases(tool: str, patient_ids: Sequence[str], by: str) -> int:
    """How many were stored. Models that have learned from them hold no rows, and stay."""
    tool, ids = find_tool(tool).name, list(map(identity, patient_ids))
    with writing() as db:
        if deleted := cases.delete(db, tool, ids):
            audit.record(db, by, tool, f"Cases: {deleted:,} deleted.")
    erase_traces()
    return deleted


def find_cases(tool: str, patient_ids: Sequence[str]) -> list[Case | None]:
    """One for each ID, and None where it is not stored."""
    ids = list(map(identity, patient_ids))
    with reading() as db:
        found = cases.find(db, find_tool(tool).name, list(set(ids)))
    return list(map(found.get, ids))


def newest_cases(tool: str, most: int) -> list[Case]:
    with reading() as db:
        return cases.newest(db, find_tool(tool).name, most)


def case_records(tool: str, offset: int = 0, most: int | None = None) -> list[Row]:
    """The rows of `most` cases, oldest first."""
    with reading() as db:
        found = cases.in_order(db, find_tool(tool).name, offset, most)
    return [row for case in found for row in case.rows]


def page_of_cases(tool: str, offset: int, most: int, by: str) -> tuple[list[Row], bool]:
    """For the API: the rows of `most` cases, and whether more follow. Reading them is recorded."""
    records = case_records(tool, offset, most)
    if count := len({record[PATIENT_ID] for record in records}):
        with writing() as db:
            audit.record(db, by, tool, f"Cases: {count:,} read through the API.")
    return records, count == most and bool(case_records(tool, offset + most, 1))


def export_cases(tool: str, by: str) -> dict[str, Column]:
    """Every case, in columns that can be added again. Taking them out is recorded."""
    table = as_table([case_records(tool)])
    with writing() as db:
        audit.record(db, by, find_tool(tool).name, f"Cases: {len(table):,} rows exported.")
    return dict(zip(table.names, table.columns, strict=True))
