"""Validating and recalibrating each tool's default model."""

import json
from functools import partial

from sksurv import metrics
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

import oncurve as library
from core.patients.table import Table
from core.survival.follow_up import Coding
from core.workflows.catalogue import load_model
from core.workflows.files.dataset import Dataset
from core.workflows.validation.validate import validate

from ..timing import Row, allocated, attempt, each_size, once, same_numbers
from .patients import DEFAULTS, as_file, cohort, size_in_words
from .processes import oncurve

HORIZON = 60
_MEASURES = ("c_index", "auc", "brier", "observed_over_expected")
# Breast cancer is rare, and a man has several visits.
_SMALL = {"breast-onset": 4_000, "nmcrpc": 3_000}


def rows(run):
    for tool, name in DEFAULTS:
        sizes = run.sizes(_SMALL.get(tool, 1_000), 6_000)
        for action in ("validate", "recalibrate"):
            yield from each_size(f"{action} {name}", sizes, partial(_row, run, action, tool, name))
    yield from attempt("validate", _beside_peer(run, 1_000 if run.quick else 100_000))


def _row(run, action, tool, name, size):
    options = ["--name", f"ours-{size}"] if action == "recalibrate" else []
    done = oncurve(action, tool, as_file(cohort(tool, name, size, run.seed)), *options)
    return Row(f"Command, {action} {tool}", size_in_words(tool, size), *done[:2])


def _beside_peer(run, size):
    """The peer is handed the predictions, and gives four figures without intervals."""
    tool, name = "colorectal", "sao-paulo"
    frame = cohort(tool, name, size, run.seed)
    alive = library.predict(tool, frame, name, HORIZON)[f"survival_{HORIZON}m"].to_numpy()
    ours = partial(
        validate, load_model(tool, name), Dataset("", Table.of_frame(frame), Coding(), "")
    )
    given = frame["time_months"].to_numpy(), frame["event"].to_numpy(bool), alive
    seconds, (expected, peer_seconds) = once(ours)[1], once(lambda: _peer(*given))
    printed = json.loads(
        oncurve("validate", tool, as_file(frame), "--model", name, "--json").output
    )
    yield Row(
        f"Validation in one process, {tool} `{name}`",
        size_in_words(tool, size),
        seconds,
        allocated(ours),
        "scikit-survival",
        peer_seconds,
        target=2,
        checks=(same_numbers([printed[measure] for measure in _MEASURES], expected),),
    )


def _peer(time, event, alive):
    # A death comes before the censorings that it ties with, which the peer must be told.
    # Its clock starts a month early, so that a death at month 0 is not before it.
    truth, horizon = Surv.from_arrays(event, 1 + time - 1e-6 * event), 1 + HORIZON
    times, survival = kaplan_meier_estimator(event, time)
    return (
        metrics.concordance_index_censored(event & (time <= HORIZON), time, -alive, 0)[0],
        metrics.cumulative_dynamic_auc(truth, truth, -alive, horizon, 0)[1],
        metrics.brier_score(truth, truth, alive, horizon)[1][0],
        (1 - survival[times <= HORIZON][-1]) / (1 - alive.mean()),
    )
