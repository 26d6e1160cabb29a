"""Cross-validate many pipelines, fitting nothing twice."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from ....arrays import Flags, Integers
from ....errors import InputError
from ....parallel.running import each_result, run_jobs
from ....survival.cohort import Cohort
from ....survival.folds import stratified_folds
from ....survival.learners.sample import time_steps
from ....survival.outcomes import Outcomes
from .imputers import IMPUTERS
from .pipeline_fit import (
    FINE_TUNED,
    LEARNERS,
    PAPER_LEARNERS,
    PAPER_PIPELINE,
    Pipeline,
    Plan,
    Prepared,
    prepare,
)
from .scores import FoldScore, score_curves, score_featureless
from .selections import SELECTIONS

FOLDS = 5
# The paper's Table 2, and its fine-tuned MTLR.
QUICK = [PAPER_PIPELINE._replace(learner=learner) for learner in LEARNERS]
FULL = [
    *(Pipeline(*parts) for parts in product(IMPUTERS, SELECTIONS, PAPER_LEARNERS)),
    PAPER_PIPELINE._replace(learner=FINE_TUNED),
]

# A pipeline in one fold, and its score or the reason why it has none.
Cell = tuple[Pipeline, int]
Result = FoldScore | str


@dataclass(frozen=True)
class PipelineComparison:
    results: dict[Pipeline, list[Result]]
    featureless: list[FoldScore]
    # Cells that an earlier run had finished, and learners that this run fitted.
    resumed: int
    fits: int


def _own_folder(parent: Path, plan: Plan, cohort: Cohort) -> Path:
    """Other patients, settings or code get another folder, so no stale score is read."""
    here = Path(__file__).parents[1]
    code = sorted([*here.rglob("*.py"), *(here.parents[1] / "survival").rglob("*.py")])
    data = [cohort.outcomes.time, cohort.outcomes.event, *cohort.patients.values()]
    folder = parent / _digest(plan, *data, *(file.read_bytes() for file in code))[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"progress: {parent} cannot be written ({error.strerror}).") from error
    return folder


def _file_of(cell: Cell, folder: Path) -> Path:
    """Each finished cell has one. Failures are not kept, so they are tried again."""
    pipeline, fold = cell
    return folder / f"{'_'.join(pipeline)}_{fold}.json"


def _digest(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()


def run_study(
    plan: Plan,
    cohort: Cohort,
    pipelines: Sequence[Pipeline],
    progress_folder: Path | None = None,
    cores: int = -1,
) -> PipelineComparison:
    """Five stratified folds, with imputation, selection and tuning inside each.

    Each fold is imputed once by each imputer and each selection runs once on the result. Pipelines
    that reach a learner with identical features share its fit. With a `progress_folder`, a run on
    the same patients and plan takes up where the last one stopped.
    """
    outcomes = cohort.outcomes
    folder = progress_folder and _own_folder(progress_folder, plan, cohort)
    fold_of = stratified_folds(outcomes, FOLDS, plan.seed)
    cells = [(pipeline, fold) for fold in range(FOLDS) for pipeline in pipelines]
    results: dict[Cell, Result] = {}
    if folder:
        for cell in cells:
            # Not yet run, or cut short while being written.
            with suppress(OSError, ValueError):
                results[cell] = json.loads(_file_of(cell, folder).read_bytes())
    resumed = len(results)

    waiting: dict[tuple[int, str], list[Pipeline]] = {}
    for pipeline, fold in cells:
        if (pipeline, fold) not in results:
            waiting.setdefault((fold, pipeline.imputer), []).append(pipeline)
    jobs = [
        partial(_select, plan, imputer, {p.selection for p in own}, cohort, fold_of == fold)
        for (fold, imputer), own in waiting.items()
    ]
    selected = run_jobs("Imputing and selecting", jobs, cores) if jobs else []

    shared: dict[tuple[int, str, str], tuple[Prepared, Integers, list[Cell]]] = {}
    for ((fold, _), own), by_selection in zip(waiting.items(), selected, strict=True):
        for pipeline in own:
            if isinstance(features := by_selection[pipeline.selection], str):
                results[pipeline, fold] = features
            else:
                fit = (fold, features.digest, pipeline.learner)
                entry = shared.setdefault(fit, (features.prepared, features.kept, []))
                entry[2].append((pipeline, fold))
    fits = [
        partial(_learn, prepared, kept, outcomes.take(fold_of == fold), plan, learner)
        for (fold, _, learner), (prepared, kept, _) in shared.items()
    ]
    learned = each_result("Fitting", fits, cores) if fits else []
    for (_, _, sharing), result in zip(shared.values(), learned, strict=True):
        results |= dict.fromkeys(sharing, result)
        # Here, and not in the job, which may run on another machine.
        if folder and not isinstance(result, str):
            for cell in sharing:
                _file_of(cell, folder).write_text(json.dumps(result))

    featureless = []
    for fold in range(FOLDS):
        train, test = outcomes.take(fold_of != fold), outcomes.take(fold_of == fold)
        months = time_steps(train, plan.last_month)
        featureless.append(score_featureless(train, test, months, plan.horizon))
    by_pipeline = {p: [results[p, fold] for fold in range(FOLDS)] for p in pipelines}
    return PipelineComparison(by_pipeline, featureless, resumed, len(fits))


@dataclass(frozen=True)
class _Features:
    """All selections of one imputed fold point to the same matrix, to save memory."""

    prepared: Prepared
    kept: Integers
    digest: str


def _select(
    plan: Plan, imputer: str, selections: set[str], cohort: Cohort, held_out: Flags
) -> dict[str, _Features | str]:
    try:
        prepared = prepare(plan, imputer, cohort.take(~held_out), cohort.take(held_out))
    except Exception as error:
        return dict.fromkeys(selections, _failure(imputer, error))
    features: dict[str, _Features | str] = {}
    for selection in selections:
        try:
            kept = SELECTIONS[selection](prepared.train)
            chosen = prepared.only(kept)
            features[selection] = _Features(prepared, kept, _digest(chosen.train.x, chosen.test))
        except Exception as error:
            features[selection] = _failure(selection, error)
    return features


def _learn(prepared: Prepared, kept: Integers, outcomes: Outcomes, plan: Plan, name: str) -> Result:
    chosen = prepared.only(kept)
    try:
        learner = LEARNERS[name](chosen.train)
        return score_curves(outcomes, learner.months, learner.survival(chosen.test), plan.horizon)
    except Exception as error:
        return _failure(name, error)


def _failure(step: str, error: Exception) -> str:
    """The libraries fail in many ways, and none of them may end a run of hours."""
    first_line = next(iter(str(error).strip().splitlines()), "")
    return f"{step} failed ({type(error).__name__}: {first_line[:120]})"
