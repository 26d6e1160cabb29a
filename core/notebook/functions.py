"""`validate`, `recalibrate` and `train`. Their keywords are the command line's options."""

from dataclasses import replace
from typing import Any

from ..patients.identity import given_ids
from ..tools.training import THIS_SITE
from ..workflows import train as training
from ..workflows.keywords import (
    FILE_KEYWORDS,
    FOLLOW_UP_KEYWORDS,
    NEW_MODEL_KEYWORDS,
    TRAINING_KEYWORDS,
    checked,
    checked_keywords,
    naming_keywords,
    own_keywords,
)
from ..workflows.library import ModelChoice, Patients, chosen_model, dataset_of
from ..workflows.validation.recalibrate import recalibrate_file
from ..workflows.validation.validate import validate_file
from ..workflows.versions import check_new_name
from .models import NotebookModel, Unsaved
from .results import RecalibrationResult, TrainingCheck, TrainingResult, ValidationResult

_READING = FILE_KEYWORDS | FOLLOW_UP_KEYWORDS


@naming_keywords
def validate(
    tool: str,
    patients: Patients,
    model: ModelChoice = None,
    at: float | None = None,
    **keywords: Any,
) -> ValidationResult:
    """Check a model, unchanged, on patients whose outcome is known.

    `patients` is a DataFrame or a file's path. `model` is a name or a model object, by default the
    active one. `at` is in months, by default the model's headline time.

    The keywords say how to read the patients, as the options of `oncurve validate` do: `sheet`,
    `mapping`, `set`, `date_order`, `time`, `time_unit`, `event_time`, `rounded_down`,
    `from_date`, `to_date`, `event_date`, `closing_date`, `outcome`, `event_value`,
    `competing_value`, `censored_value` and `unknown_value`.

    A bad row is only `rejected`. Raises `InputError` if the call as a whole is unusable.
    """
    chosen = chosen_model(tool, model)
    dataset, index = dataset_of(chosen.card, patients, checked_keywords(keywords, _READING))
    validated = validate_file(chosen, dataset, checked("at", at, float | None))
    return ValidationResult(validated, dataset, index)


@naming_keywords
def recalibrate(
    tool: str, patients: Patients, name: str, model: ModelChoice = None, **keywords: Any
) -> RecalibrationResult:
    """Move a model's level and slope to these patients. The new model, `name`, is not saved.

    It takes the arguments of `validate`, and also `population`, which completes "among ...",
    `era`, when they were treated, and `simulated`, if they are not real.
    """
    chosen = chosen_model(tool, model)
    check_new_name(tool, checked("name", name, str))
    given = checked_keywords(keywords, _READING | NEW_MODEL_KEYWORDS)
    dataset, index = dataset_of(chosen.card, patients, given)
    population, era = given.get("population", THIS_SITE), given.get("era", "")
    done = recalibrate_file(chosen, dataset, name, population, given.get("simulated", False), era)
    unsaved = Unsaved(done.ids, made_from=done.origin)
    if isinstance(chosen, NotebookModel) and chosen.unsaved:
        # The store does not know whom that model has seen.
        earlier = chosen.unsaved.patient_ids
        unsaved.patient_ids = [*earlier, *done.ids] if earlier and done.ids else None
    return RecalibrationResult(
        done, NotebookModel.new(done.card, done.arrays, unsaved), dataset, index
    )


@naming_keywords
def train(
    tool: str, patients: Patients, name: str, check: bool = False, **keywords: Any
) -> TrainingResult | TrainingCheck:
    """Train a tool's method on these patients. The new model, `name`, is not saved.

    With `check`, nothing is fitted, and the answer only says what would be used and left out.

    It takes the keywords of `recalibrate`, and the other options of `oncurve train TOOL`: the
    columns to `ignore`, to `keep` and to read as a `category`, `seed`, `cores`, `scheduler` and
    the tool's own. A long study can resume if it is given a `progress_folder`.
    """
    active = chosen_model(tool, None).card
    check_new_name(tool, checked("name", name, str))
    kinds = _READING | NEW_MODEL_KEYWORDS | TRAINING_KEYWORDS | own_keywords(tool)
    given = checked_keywords(keywords, kinds)
    dataset, index = dataset_of(active, patients, given, to_train=True)
    request = training.request_from_options(tool, name, dataset, given)
    request = replace(request, progress_folder=given.get("progress_folder"))
    table = dataset.table
    if check:
        account = training.prepare_training_data(request)
        return TrainingCheck(account, table, training.what_was_read(active, table, account), index)
    trained = training.train(request, given.get("scheduler"))
    model = NotebookModel.new(trained.card, trained.arrays, Unsaved(given_ids(table)))
    reading = training.what_was_read(active, table, trained.intake)
    return TrainingResult(model, trained.intake, table, reading, index)
