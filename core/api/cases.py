"""What the API does with the case base.

Each function imports the store when it runs, so that a consultation never waits for SQLAlchemy.
"""

from ..parallel.apart import run_apart
from ..patients.table import Table
from . import bodies


def add(tool: str, body: bytearray, by: str) -> bodies.CasesAdded:
    if len(body) > bodies.SMALL_BYTES:
        return run_apart(lambda: _add(tool, body, by))
    return _add(tool, body, by)


def _add(tool: str, body: bytearray, by: str) -> bodies.CasesAdded:
    from ..survival.follow_up import Coding
    from ..workflows.cases.adding import add_cases

    asked = bodies.CasesRequest.read(body)
    bodies.count_values(asked.patients)
    coding = Coding(
        time_unit=asked.time_unit,
        event_values=tuple(map(str, asked.event_values)),
        date_order=asked.date_order,
        others_censored=bool(asked.event_values),
    )
    done = add_cases(tool, Table.of_records(asked.patients), coding, by, asked.correct, asked.keep)
    rejected = zip(done.rejected_rows, done.reasons, strict=True)
    return bodies.CasesAdded(
        added=done.added,
        updated=done.updated,
        unchanged=done.unchanged,
        rejected=[bodies.Rejection(row=row, reason=reason) for row, reason in rejected],
        notes=done.notes,
    )


def delete(tool: str, body: bytearray, by: str) -> bodies.CasesDeleted:
    from ..workflows.cases.stored import delete_cases

    patient_ids = list(map(str, bodies.DeleteRequest.read(body).patient_ids))
    return bodies.CasesDeleted(deleted=delete_cases(tool, patient_ids, by))


def page(tool: str, offset: int, limit: int, by: str) -> bodies.Cases:
    from ..workflows.cases.stored import page_of_cases

    records, has_more = page_of_cases(tool, offset, limit, by)
    return bodies.Cases(patients=records, next_offset=offset + limit if has_more else None)


def status(tool: str) -> bodies.CasesStatus:
    from ..workflows.cases.status import status

    return bodies.CasesStatus.model_validate(status(tool), from_attributes=True)
