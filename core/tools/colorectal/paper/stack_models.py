"""Fit and validate `sao-paulo-stack` and `stack-demo`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ....models.card import Card
from ....models.model import Arrays
from ....models.summarise import grouping
from ...descriptions import describe
from ...public_data import as_cohort, read_public, shipped_recipe
from .cox_models import FOSP_FILE, SEED, similar
from .simulator import PAPER_ATTRIBUTES, PAPER_SIZES, simulate
from .stack_method import StackMethod
from .training import validate_and_fit


def _build(
    name: str,
    frame: pd.DataFrame,
    files: list[Path],
    fixed: Mapping[str, Sequence[str]],
) -> tuple[Card, Arrays]:
    description = describe("colorectal", name)
    cohort = as_cohort(description.inputs, frame)
    method = StackMethod.plan(cohort, SEED, fixed)
    fit = validate_and_fit(method, cohort, cores=-1)
    by_stage = grouping(cohort.inputs, ["stage"])
    summary = cohort.summary(description.last_month, method.spread_by, by_stage, similar(cohort))
    return fit.model(description, shipped_recipe(description.name, files, SEED), summary)


def build_sao_paulo_stack(data: Path) -> tuple[Card, Arrays]:
    return _build("sao-paulo-stack", read_public(data / FOSP_FILE), [data / FOSP_FILE], {})


def build_stack_demo(_: Path) -> tuple[Card, Arrays]:
    return _build("stack-demo", simulate(**PAPER_SIZES, seed=SEED), [], PAPER_ATTRIBUTES)
