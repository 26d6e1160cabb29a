"""`validate`, `recalibrate` and `train`. Their keywords are the command line's options."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..patients.identity import given_ids
from ..workflows import train as training
from ..workflows.catalogue import assemble_model
from ..workflows.validation import recalibrate as recalibration
from ..workflows.validation import validate as validation
from ..workflows.versions import check_new_name
from .arguments import ModelChoice, Patients, chosen_model, dataset_of, naming_keywords, options_of
from .models import LibraryModel, Unsaved
from .results import RecalibrationResult, TrainingResult, ValidationResult


@naming_keywords()
def validate(
    tool: str, patients: Patients, model: ModelChoice = None, **keywords: Any
) -> ValidationResult:
    """Check a model, unchanged, on patients whose outcome is known.

    `patients` is a DataFrame or a file's path. `model` is a name or a model object, by default
    the active one. The keywords are the options of `oncurve validate`: `at`, in months, and those
    that say how to read the patients, such as `time`, `time_unit`, `outcome` and `event_value`.

    A bad row is only `rejected`. Raises `InputError` if the call as a whole is unusable.
    """
    chosen, options = chosen_model(tool, model), options_of("validate", keywords)
    dataset = dataset_of(chosen.card, patients, options)
    return ValidationResult(validation.validate(chosen, dataset, options["at"]), dataset, patients)


@naming_keywords()
def recalibrate(
    tool: str, patients: Patients, name: str, model: ModelChoice = None, **keywords: Any
) -> RecalibrationResult:
    """Move a model's level and slope to these patients. The new model, `name`, is not saved.

    It reads the patients as `validate` does. It also takes `population`, which completes
    "among ...", `era`, when they were treated, and `simulated`, if they are not real.
    """
    chosen, options = chosen_model(tool, model), options_of("recalibrate", keywords)
    check_new_name(tool, name := str(name))
    dataset = dataset_of(chosen.card, patients, options)
    about = options["population"], options["simulated"], options["era"]
    done = recalibration.recalibrate(chosen, dataset, name, *about)
    unsaved = Unsaved(done.ids, made_from=done.origin)
    if isinstance(chosen, LibraryModel) and chosen.unsaved:
        # The store does not know whom that model has seen.
        earlier = chosen.unsaved.patient_ids
        unsaved.patient_ids = [*earlier, *done.ids] if earlier and done.ids else None
    new = LibraryModel(assemble_model(done.card, done.arrays), unsaved)
    return RecalibrationResult(done, new, dataset, patients)


@naming_keywords()
def train(
    tool: str, patients: Patients, name: str, progress_folder: str | None = None, **keywords: Any
) -> TrainingResult:
    """Train a tool's method on these patients. The new model, `name`, is not saved.

    The keywords are the options of `oncurve train TOOL`, such as `ignore`, `seed` and `cores`.
    With `check=True`, nothing is fitted, and the result only says what would be used and left out.
    A long study can resume if it is given a `progress_folder`.
    """
    active, options = chosen_model(tool, None).card, options_of(f"train {tool}", keywords)
    check_new_name(tool, name := str(name))
    dataset = dataset_of(active, patients, options, to_train=True)
    request = training.request_from_options(tool, name, dataset, options)
    request = replace(request, progress_folder=Path(progress_folder) if progress_folder else None)
    if options["check"]:
        model, account = None, training.prepare_training_data(request)
    else:
        trained = training.train(request, options["scheduler"])
        unsaved, account = Unsaved(given_ids(dataset.table)), trained.intake
        model = LibraryModel(assemble_model(trained.card, trained.arrays), unsaved)
    summary = training.summary(dataset.table, account, model.card if model else None)
    reading = training.what_was_read(active, dataset.table, account)
    return TrainingResult(model, summary, reading, dataset, patients)
