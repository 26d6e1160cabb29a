"""What `validate`, `recalibrate` and `train` return."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..consultation import words
from ..patients.table import Table
from ..reports.spreadsheet import rejected_rows
from ..reports.validation import tables
from ..reports.validation.report import validation_report
from ..survival.intake import Account
from ..workflows import train as training
from ..workflows.eligibility import rules_of
from ..workflows.files.dataset import Dataset
from ..workflows.files.reading import Reading
from ..workflows.keywords import with_keywords
from ..workflows.validation.cohort import what_was_read
from ..workflows.validation.recalibrate import Recalibrated
from ..workflows.validation.validated import Validated
from .frames import Performance
from .models import NotebookModel, measured, restriction
from .view import Printable, View


class ValidationResult(Printable, Performance):
    """A model's figures on the given patients, with its `verdict`, `warnings` and `notes`.

    `reading` says which column fed which input, and `rejected` has each unused row and why.
    """

    def __init__(self, validated: Validated, dataset: Dataset, index: pd.Index | None) -> None:
        super().__init__(validated.card, validated.curves, validated.scores)
        self._validated, self._dataset = validated, dataset
        cohort = validated.cohort
        self.verdict = validated.verdict
        self.warnings = list(map(with_keywords, validated.warnings))
        self.notes = list(map(with_keywords, validated.notes))
        self.reading = what_was_read(validated.card, dataset, cohort)
        self.rejected = _rejected(dataset.table, cohort.rejected_rows, cohort.reasons, index)

    def as_dict(self) -> dict[str, Any]:
        """What `oncurve validate --json` prints."""
        return {**self._validated.summary(), "reading": self.reading.as_dict()}

    def report(self) -> str:
        """The full report: a web page, with charts, that needs no network."""
        return validation_report(self._validated, self._dataset)

    def _view(self) -> View:
        verdict = f"{self.verdict} {self._validated.advice}".strip()
        return self._comparison(f"Validation of {self.card.name}", [verdict], {"": self._validated})

    def _comparison(self, title: str, verdicts: list[str], sides: dict[str, Validated]) -> View:
        curves = {side: each.curves for side, each in sides.items() if each.curves}
        scores = {side: each.scores for side, each in sides.items()}
        shown = {"Scores": tables.scores(self.card, scores)}
        if curves:
            shown["Measures"] = tables.measures(curves)
            measure = "Risk" if rules_of(self.card).death_competes else "Survival"
            shown[f"{measure} at {self._validated.horizon:g} months"] = tables.subgroups(
                self.card, curves
            )
        counts = f"{self._validated.counts} {_count_rejected(self.rejected)}".strip()
        paragraphs = [*verdicts, counts, *self.notes, words.provenance(self.card)]
        return View(title, [*restriction(self.card), *self.warnings], paragraphs, shown)


class RecalibrationResult(ValidationResult):
    """The new `model`, with its cross-fitted figures. `before` has the old one's."""

    def __init__(
        self, done: Recalibrated, model: NotebookModel, dataset: Dataset, index: pd.Index | None
    ) -> None:
        super().__init__(done.after, dataset, index)
        self._done = done
        self.model = model
        self.before = ValidationResult(done.before, dataset, index)

    def as_dict(self) -> dict[str, Any]:
        """What `oncurve recalibrate --json` prints."""
        return {**self._done.summary(), "reading": self.reading.as_dict()}

    def report(self) -> str:
        return validation_report(self._done.after, self._dataset, self._done.before)

    def _view(self) -> View:
        title = f"Recalibration of {self.before.card.name} as {self.card.name}"
        verdicts = [f"Before: {self.before.verdict}", f"After, cross-fitted: {self.verdict}"]
        sides = {"Before": self._done.before, "After": self._done.after}
        return self._comparison(title, verdicts, sides)


class TrainingCheck(Printable):
    """What training makes of the patients.

    `inputs` says how each used column is read, and `left_out` why each other is not used.
    `reading`, `rejected`, `warnings` and `notes` are as in a `ValidationResult`.
    """

    def __init__(
        self, account: Account, table: Table, reading: Reading, index: pd.Index | None
    ) -> None:
        self._account, self._table = account, table
        self.reading = reading
        self.inputs = {field.name: training.read_as(field) for field in account.inputs}
        self.left_out = {name: with_keywords(why) for name, why in account.left_out.items()}
        self.warnings = list(map(with_keywords, account.warnings))
        self.notes = list(map(with_keywords, account.notes))
        self.rejected = _rejected(table, *training.rejections(table, account), index)

    def as_dict(self) -> dict[str, Any]:
        """What `oncurve train --check --json` prints."""
        summary = training.account_summary(self._table, self._account)
        return {**summary, "reading": self.reading.as_dict()}

    def _view(self) -> View:
        usable = f"{self._account.patients:,} patients can be used."
        counts = f"{usable} {_count_rejected(self.rejected)}"
        shown = {
            "Inputs": [{"Column": name, "Read as": how} for name, how in self.inputs.items()],
            "Left out": [{"Column": name, "Why": why} for name, why in self.left_out.items()],
        }
        return View("Check before training", self.warnings, [counts.strip(), *self.notes], shown)


class TrainingResult(TrainingCheck, Performance):
    """The new `model`, with its figures on patients whom it had not seen.

    `studies` has the tables that the tool's method reports besides, by title.
    """

    def __init__(
        self,
        model: NotebookModel,
        account: Account,
        table: Table,
        reading: Reading,
        index: pd.Index | None,
    ) -> None:
        card = model.card
        TrainingCheck.__init__(self, account, table, reading, index)
        Performance.__init__(self, card, next(iter(card.validation), None), card.score_validation)
        self.model = model
        self.warnings += map(with_keywords, card.notices)
        self.studies = {
            study.title: pd.DataFrame(study.rows).assign(basis=card.basis) for study in card.studies
        }

    def as_dict(self) -> dict[str, Any]:
        """What `oncurve train --json` prints."""
        summary = training.summary(self._table, self.card, self._account)
        return {**summary, "reading": self.reading.as_dict()}

    def _view(self) -> View:
        check = super()._view()
        return View(
            f"Training of {self.card.name}",
            [*restriction(self.card), *self.warnings],
            [*check.paragraphs, words.provenance(self.card)],
            {**measured(self.card), **check.tables},
        )


def _rejected(
    table: Table, rows: Sequence[int], reasons: Sequence[str], index: pd.Index | None
) -> pd.DataFrame:
    """As `--rejected` writes them. `index` is that of the DataFrame which the rows came from."""
    frame = pd.DataFrame(rejected_rows(table, rows, list(map(with_keywords, reasons))))
    return frame if index is None else frame.set_axis(index[frame.iloc[:, 0] - 1])


def _count_rejected(rejected: pd.DataFrame) -> str:
    return f"Rejected rows: {len(rejected):,}. `rejected` says why." if len(rejected) else ""
