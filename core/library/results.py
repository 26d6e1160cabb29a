"""What `validate`, `recalibrate` and `train` return."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..models.card import Card
from ..models.validation import Estimate, GroupCheck, ScoreValidation, Validation
from ..reports.spreadsheet import rejected_rows
from ..reports.templating import render
from ..reports.validation import tables
from ..reports.validation.report import validation_html, validation_report, validation_text
from ..workflows.files.dataset import Dataset
from ..workflows.files.reading import Reading
from ..workflows.validation.cohort import what_was_read
from ..workflows.validation.recalibrate import Recalibrated
from ..workflows.validation.validated import SURVIVAL_MEASURES, Validated
from .arguments import Patients, with_keywords
from .models import LibraryModel

_SCORE_MEASURES = ("r2", "r2_mid", "coverage", "bias", "slope")
_GROUP_COLUMNS = ["group", "patients", "events", "predicted", "observed", "low", "high"]


class PatientsRead:
    """`reading` says which column fed which input, and `rejected` has each unused row and why."""

    def __init__(
        self, summary: Mapping[str, Any], reading: Reading, dataset: Dataset, given: Patients
    ) -> None:
        self._summary, self._dataset, self.reading = summary, dataset, reading
        self.warnings = list(map(with_keywords, summary["warnings"]))
        self.notes = list(map(with_keywords, summary["notes"]))
        rows, reasons = list(summary["rejected_rows"]), list(summary["rejected_rows"].values())
        self.rejected = pd.DataFrame(rejected_rows(dataset.table, rows, reasons))
        if isinstance(given, pd.DataFrame):
            self.rejected.index = given.index[self.rejected.iloc[:, 0] - 1]

    def as_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {**self._summary, "reading": self.reading.as_dict()}


class Measured:
    """A model's performance, in DataFrames that end with its name and its `basis`.

    Among the `metrics`, higher is better for `c_index`, `antolini_c`, `auc`, `r2` and `r2_mid`,
    and lower for `brier`. `observed_over_expected` and `slope` are best at 1, and `bias` at 0.
    """

    def __init__(
        self, card: Card, curves: Validation | None, scores: Sequence[ScoreValidation]
    ) -> None:
        self.card = card
        tests: dict[str, Any] = {"": curves} if curves else {t.outcome: t for t in scores}
        metrics, calibration, groups, decisions = [], [], [], []
        for outcome, test in tests.items():
            for name in SURVIVAL_MEASURES if curves else _SCORE_MEASURES:
                metrics.append((outcome, name, *_with_interval(getattr(test, name))))
            calibration += [(outcome, *_group_row(group)) for group in test.calibration]
            groups += [(outcome, *_group_row(group)) for group in test.groups]
        if curves:
            curve = curves.decision
            points = zip(curve.thresholds, curve.model, curve.everyone, strict=True)
            decisions = [("", *point) for point in points]
        self.metrics = self._frame(metrics, ["measure", "value", "low", "high"])
        self.calibration = self._frame(calibration, _GROUP_COLUMNS)
        self.subgroups = self._frame(groups, _GROUP_COLUMNS)
        self.decision_curve = self._frame(decisions, ["threshold", "net_benefit", "for_everyone"])

    def _frame(self, rows: Sequence[tuple[Any, ...]], columns: list[str]) -> pd.DataFrame:
        """Each row begins with its outcome, which only a model of scores needs."""
        frame = pd.DataFrame(rows, columns=["outcome", *columns]).set_index(["outcome", columns[0]])
        if not self.card.outcomes:
            frame = frame.droplevel("outcome")
        return frame.assign(model=self.card.name, basis=self.card.basis)


def _with_interval(figure: Estimate | float | None) -> tuple[float | None, ...]:
    if isinstance(figure, Estimate):
        return figure.value, figure.low, figure.high
    return figure, None, None


def _group_row(group: GroupCheck) -> tuple[Any, ...]:
    observed = _with_interval(group.observed)
    return group.label, group.patients, group.events, group.predicted, *observed


class ValidationResult(PatientsRead, Measured):
    """A model's figures on the given patients, with its `verdict`."""

    _before: Validated | None = None

    def __init__(self, validated: Validated, dataset: Dataset, given: Patients) -> None:
        reading = what_was_read(validated.card, dataset, validated.cohort)
        PatientsRead.__init__(self, validated.summary(), reading, dataset, given)
        Measured.__init__(self, validated.card, validated.curves, validated.scores)
        self._validated, self.verdict = validated, validated.verdict

    def report(self) -> str:
        """The full report: a web page, with charts, that needs no network."""
        return validation_report(self._validated, self._dataset, self._before)

    def __repr__(self) -> str:
        text = with_keywords(validation_text(self._validated, self._before))
        return render("library/validation.txt", result=self, text=text)

    def _repr_html_(self) -> str:
        return validation_html(self._validated, self._before, self)


class RecalibrationResult(ValidationResult):
    """The new `model`, with its cross-fitted figures. `before` has the old one's."""

    def __init__(
        self, done: Recalibrated, model: LibraryModel, dataset: Dataset, given: Patients
    ) -> None:
        super().__init__(done.after, dataset, given)
        self._summary, self._before = done.summary(), done.before
        self.model, self.before = model, ValidationResult(done.before, dataset, given)


class TrainingResult(PatientsRead, Measured):
    """The new `model`, with its figures on patients whom it had not seen. A check has neither.

    `inputs` says how each used column is read, and `left_out` why each other is not used.
    `studies` has the tables that the tool's method reports besides, by title.
    """

    def __init__(
        self,
        model: LibraryModel | None,
        summary: Mapping[str, Any],
        reading: Reading,
        dataset: Dataset,
        given: Patients,
    ) -> None:
        PatientsRead.__init__(self, summary, reading, dataset, given)
        self.model, self.inputs, self.left_out = model, summary["read_as"], summary["left_out"]
        if model:
            card = model.card
            Measured.__init__(self, card, next(iter(card.validation), None), card.score_validation)
            self.studies = {
                study.title: pd.DataFrame(study.rows).assign(basis=card.basis)
                for study in card.studies
            }

    def __repr__(self) -> str:
        return render("library/training.txt", result=self)

    def _repr_html_(self) -> str:
        return render("library/training.html", result=self, tables=tables)
