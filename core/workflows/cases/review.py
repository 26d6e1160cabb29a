"""What a mapping makes of a file of cases, before anything is stored."""

from ...errors import InputError
from ...models.model import Model
from ...patients.checking import rows_without
from ..files.dataset import Dataset, mapped
from ..files.mapping import FileMapping
from ..files.reading import Reading
from ..files.review import Review
from ..files.settle import questions, require_answers
from ..predict import join_remarks
from .follow_up import EVENT, follow_up_columns
from .reading import read_sent


def review_cases(model: Model, opened: Dataset, mapping: FileMapping) -> tuple[Review, Reading]:
    """Raises `InputError` with what is still unclear. Stored cases supply the start dates."""
    if not mapping.follow_up.columns:
        # The user has said that there is none, so no column is read as follow-up for its name.
        usual = dict.fromkeys(follow_up_columns(model.card, opened.table))
        mapping = mapping.model_copy(update={"columns": usual | mapping.columns})
    dataset = mapped(model.card, opened, mapping)
    require_answers(questions(model.card, dataset.table))
    sent, size = read_sent(model, dataset.table, dataset.coding), len(dataset.table)
    usable = rows_without(sent.problems, size)
    events = {
        name: row[EVENT] == "1"
        for name, row, is_usable in zip(sent.ids, sent.rows, usable, strict=True)
        if is_usable and EVENT in row
    }
    counts = f"With follow-up: {len(events):,}, and with the event: {sum(events.values()):,}."
    summary = "" if model.card.outcomes else " ".join([counts, *sent.about_follow_up])
    rows = dataset.table.row_numbers[~usable].tolist()
    reasons = join_remarks(sent.problems, size)[~usable].tolist()
    if rows and not usable.any():
        raise InputError(f"No row can be stored. Row {rows[0]}: {reasons[0]}")
    return Review(dataset, summary, rows=rows, reasons=reasons), sent.reading()
