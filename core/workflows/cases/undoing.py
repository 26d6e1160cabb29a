"""List the imports into a case base, and undo one."""

from sqlalchemy import Connection

from ...errors import InputError
from ...store import audit, imports, jobs, models
from ...store.database import erase_traces, reading, writing
from ...store.imports import UNDO_DAYS, Import, Undo
from ...tools.tool import find_tool


def standing_imports(tool: str, most: int | None = None) -> list[Import]:
    """Those that can be undone, newest first."""
    with reading() as db:
        return imports.standing(db, find_tool(tool).name, most)


def describe(each: Import) -> str:
    when = f"{each.created_at:%Y-%m-%d %H:%M} UTC"
    return f"{each.id}: {each.added:,} added, {each.updated:,} updated ({when}, {each.created_by})"


def effect_of_undoing(tool: str, number: int) -> Undo | None:
    """None if nothing of that import is left to undo."""
    with reading() as db:
        return imports.effect_of_undoing(db, number) if imports.find(db, tool, number) else None


def undo_import(tool: str, number: int, by: str) -> str:
    """Remove the cases that it added and restore those that it changed. Returns what was done."""
    tool = find_tool(tool).name
    with writing() as db:
        if (found := imports.find(db, tool, number)) is None:
            raise InputError(
                f"import: {tool} has no import {number} to undo. It may have been undone, or be "
                f"over {UNDO_DAYS} days old."
            )
        done = imports.undo(db, number)
        said = f"Undid import {number}: {done.removed:,} removed, {done.restored:,} restored."
        if done.left:
            said += f" {done.left:,} stay, as a later import has them too."
        audit.record(db, by, tool, said)
        warning = _stop_learning_from(db, tool, found) if done.removed or done.restored else ""
    erase_traces()
    return f"{said} {warning}".strip()


def _stop_learning_from(db: Connection, tool: str, undone: Import) -> str:
    """Cancels a candidate that is being made, and names those that have been made since."""
    stored, made = models.listing(db, tool), []
    for job in jobs.of_tool(db, tool):
        if job.cases is not None and (job.state == "running" or job.heard_at > undone.created_at):
            jobs.report(db, job.id, f"Import {undone.id} was undone.", state="cancelled")
            jobs.forget_size(db, job.id)
            if job.state == "done" and job.model in stored:
                made.append(job.model)
    return f"These models may have learned from it: {', '.join(made)}." if made else ""
