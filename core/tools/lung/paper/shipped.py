"""Fit and validate `resected` and `advanced` on the public data."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ....errors import InputError
from ....models.card import Card, Description
from ....models.cohort import Grouping
from ....models.model import Arrays
from ....models.summarise import grouping
from ....models.validation import Study
from ....survival.calibration import observed_survival
from ....survival.cohort import Cohort
from ...descriptions import describe
from ...local_card import main_choice
from ...public_data import as_cohort, read_public, shipped_recipe
from ...studies import make_study
from ..bedside.bands import AGE_CUTS
from ..bedside.inputs import ECOG, M_STAGE
from ..bedside.settings import Column, NetworkSettings
from .method import NetworkMethod, column_of, with_staging_arcs

RESECTED, ADVANCED = describe("lung", "resected"), describe("lung", "advanced")
RESECTED_FILES, ADVANCED_FILE = ("tcga_luad_lusc.csv", "geo_nsclc.csv"), "support2_lung.csv"
SEED = 0


def _method(description: Description, columns: list[Column]) -> NetworkMethod:
    # Cohorts of this size keep almost nothing under the one-standard-error rule.
    settings = NetworkSettings(rule="minimum", last_month=int(description.last_month))
    return NetworkMethod(columns, with_staging_arcs(settings, columns), description.headline, SEED)


def _resected_column(column: Column) -> Column:
    if column.name == ECOG.name:
        # Only 8 patients had a score of 3, too few for a state of their own.
        return replace(column, levels=(), cuts=(1, 2))
    return replace(column, levels=tuple(v for v in column.levels if v not in ("IV", "small cell")))


_NODES = [field for field in RESECTED.inputs if field.name != M_STAGE.name]
RESECTED_METHOD = _method(RESECTED, [_resected_column(column_of(field)) for field in _NODES])
ADVANCED_METHOD = _method(ADVANCED, [column_of(field) for field in ADVANCED.inputs])


def resected_cohort(data: Path) -> tuple[Cohort, pd.Series]:
    """The patients, and the series that each is from, which is no input."""
    frame = pd.concat([read_public(data / name) for name in RESECTED_FILES]).query("stage != 'IV'")
    return as_cohort(_NODES, frame), frame["series"]


def advanced_cohort(data: Path) -> Cohort:
    return as_cohort(ADVANCED.inputs, read_public(data / ADVANCED_FILE))


def _build(
    description: Description,
    method: NetworkMethod,
    cohort: Cohort,
    files: list[Path],
    studies: list[Study],
) -> tuple[Card, Arrays]:
    fit = method.validate_and_fit(cohort, missing_study=True)
    by_stage = main_choice(cohort.inputs)
    similar = grouping(cohort.inputs, by_stage, {"age": [35, *AGE_CUTS, 85]})
    summary = cohort.summary(
        description.last_month, Grouping(), grouping(cohort.inputs, by_stage), similar
    )
    settings = {"rule": method.settings.rule, "bootstraps": method.settings.bootstraps}
    recipe = shipped_recipe(description.name, files, SEED, settings)
    return replace(fit, studies=studies + fit.studies).model(description, recipe, summary)


def build_resected(data: Path) -> tuple[Card, Arrays]:
    cohort, series = resected_cohort(data)
    spread = _spread_between_cohorts(cohort, series)
    alive = [row["Alive at 3 years"] for row in spread.rows]
    ecog = cohort.patients["ecog"]
    notice = (
        f"Hospitals differ: in stage I, three-year survival ran from {min(alive):.0%} to "
        f"{max(alive):.0%} between the cohorts. "
        f"Only {(ecog >= 2).sum()} patients had ECOG 2 or worse."
    )
    if notice not in RESECTED.notices:
        raise InputError(f"models/resected.toml: notices: with these data, one must be: {notice}")
    files = [data / name for name in RESECTED_FILES]
    return _build(RESECTED, RESECTED_METHOD, cohort, files, [spread])


def build_advanced(data: Path) -> tuple[Card, Arrays]:
    return _build(ADVANCED, ADVANCED_METHOD, advanced_cohort(data), [data / ADVANCED_FILE], [])


def _spread_between_cohorts(cohort: Cohort, series: pd.Series) -> Study:
    rows = []
    for name in series.unique():
        early = cohort.outcomes.take((series == name).to_numpy() & (cohort.patients["stage"] == 0))
        alive = observed_survival(early, 36)
        figures = {"Alive at 3 years": alive.value, "Low": alive.low, "High": alive.high}
        rows.append({"Cohort": name, "Patients": len(early)} | figures)
    return make_study("lung", "cohorts", rows)


BUILDERS = {"resected": build_resected, "advanced": build_advanced}
