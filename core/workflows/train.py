"""Train a tool's method on a site's patients."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from ..models.card import Card
from ..models.validation import flat
from ..patients.inputs import ChoiceInput, Input
from ..patients.spelling import quoted
from ..patients.table import Table
from ..store.location import home
from ..survival.intake import Account, ColumnChoices, Intake
from ..tools.tool import find_tool
from ..tools.training import THIS_SITE, Request, Trained
from .files.dataset import Dataset
from .files.reading import Reading, reading_of
from .predict import join_remarks

# In joblib's notation. The last core is left to consultations.
SPARE_A_CORE = -2
_MEASURES = ("c_index", "antolini_c", "auc", "brier", "observed_over_expected")


def request_for(
    tool: str, name: str, dataset: Dataset, options: Mapping[str, Any] = {}, **settings: Any
) -> Request:
    """`settings` are a `Request`'s other fields. An option that is left out has its default."""
    defaults = {o.key: o.default for o in find_tool(tool).training_options}
    settings["is_simulated"] = settings.get("is_simulated") or dataset.is_simulated
    return Request(
        tool,
        name,
        dataset.table,
        dataset.sha256,
        dataset.coding,
        scores=dataset.scores,
        progress_folder=home() / "studies",
        options=defaults | dict(options),
        **settings,
    )


def request_from_options(
    tool: str, name: str, dataset: Dataset, options: Mapping[str, Any]
) -> Request:
    """`options` are named as those of `oncurve train`. One that is left out has its default."""
    own = [option.key for option in find_tool(tool).training_options]
    return request_for(
        tool,
        name,
        dataset,
        {key: options[key] for key in own if key in options},
        columns=ColumnChoices(*(options.get(key, ()) for key in ("ignore", "keep", "category"))),
        population=options.get("population", THIS_SITE),
        era=options.get("era", ""),
        is_simulated=options.get("simulated", False),
        seed=options.get("seed", 0),
        cores=options.get("cores") or -1,
    )


def prepare_training_data(request: Request) -> Account:
    """What training would make of the file's rows and columns. It fits nothing."""
    account: Account = find_tool(request.tool).fitting("intake").prepare_training_data(request)
    return account


def train(request: Request, scheduler: str | None = None) -> Trained:
    """Fit on this machine, or on the Dask cluster at `scheduler`. Nothing is saved."""
    method: Callable[[Request], Trained] = find_tool(request.tool).fitting("training").train
    if not (scheduler := scheduler or os.environ.get("ONCURVE_SCHEDULER")):
        return method(request)
    from ..parallel.cluster import on_cluster

    with on_cluster(scheduler):
        # The cluster's cores, not this machine's.
        return method(replace(request, cores=-1))


def rejections(table: Table, account: Account) -> tuple[list[int], list[str]]:
    """The number of each rejected row, and why."""
    rejected = ~account.accepted
    reasons = join_remarks(account.problems, len(table))
    return table.row_numbers[rejected].tolist(), reasons[rejected].tolist()


def what_was_read(card: Card, table: Table, account: Account) -> Reading:
    """`card` is that of the model for which the file was loaded."""
    outcomes = (
        {*table.keys} - {*account.left_out}
        if account.follow_up is None
        else account.follow_up.columns
    )
    return reading_of(card, table, outcomes, account.inputs)


def summary(table: Table, card: Card, intake: Account) -> Mapping[str, Any]:
    """The figures of `--json`, all from patients that the model had not seen."""
    return {
        "model": card.name,
        "basis": card.basis,
        **account_summary(table, intake),
        **(_score_figures(card) if card.outcomes else _survival_figures(card)),
        "inputs": [field.name for field in card.inputs if field.name not in card.auxiliary],
        "warnings": [*intake.warnings, *card.notices],
        "studies": [study.model_dump(exclude={"chart"}) for study in card.studies],
    }


def account_summary(table: Table, account: Account) -> dict[str, Any]:
    """What `--check --json` prints."""
    rows, reasons = rejections(table, account)
    events = (
        {"events": int(account.cohort.outcomes.event.sum())} if isinstance(account, Intake) else {}
    )
    return {
        "patients": account.patients,
        **events,
        "rejected": len(rows),
        "inputs": [field.name for field in account.inputs],
        "read_as": {field.name: read_as(field) for field in account.inputs},
        "left_out": account.left_out,
        "follow_up": account.follow_up.summary() if account.follow_up else None,
        "notes": account.notes,
        "warnings": account.warnings,
        "rejected_rows": dict(zip(rows, reasons, strict=True)),
    }


def read_as(field: Input) -> str:
    if isinstance(field, ChoiceInput):
        return f"categories {', '.join(quoted(choice.value) for choice in field.choices)}"
    return f"a number, in {field.unit}" if field.unit else "a number"


def _survival_figures(card: Card) -> dict[str, Any]:
    held_out = card.validation[0]
    return {
        "patients": held_out.patients,
        "events": held_out.events,
        "horizon_months": held_out.horizon_months,
        **flat({name: getattr(held_out, name) for name in _MEASURES}),
    }


def _score_figures(card: Card) -> dict[str, Any]:
    """With several outcomes, `r2` and `r2_mid` are means over them."""
    tests = card.score_validation
    return {
        "patients": max(test.patients for test in tests),
        "r2": fmean(test.r2.value for test in tests),
        "r2_mid": fmean(test.r2_mid for test in tests),
        "outcomes": {
            test.outcome: test.model_dump(exclude={"outcome"})
            | {"r2": test.r2.value, "intervals": {"r2": [test.r2.low, test.r2.high]}}
            for test in tests
        },
    }
