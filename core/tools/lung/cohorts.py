"""The two public cohorts, with the nodes and settings of the model that each one trains."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats
from .settings import Column, Settings

SEX = Column("sex", ("female", "male"))
RESECTED_COLUMNS = (
    Column("age", worse="higher"),
    SEX,
    Column("stage", ("I", "II", "III"), worse="higher"),
    Column("t_stage", ("T1", "T2", "T3", "T4"), worse="higher"),
    Column("n_stage", ("N0", "N1", "N2", "N3"), worse="higher"),
    Column("histology", ("adenocarcinoma", "squamous", "large cell", "other")),
    Column("smoking", ("never", "former", "current"), worse="higher"),
    # Only 8 patients had a score of 3, too few for a band of their own.
    Column("ecog", cuts=(1, 2), worse="higher"),
    Column("fev1_percent", worse="lower"),
    Column("dlco_percent", worse="lower"),
)
ADVANCED_COLUMNS = (
    Column("age", worse="higher"),
    SEX,
    *(Column(name, worse="higher") for name in ("comorbidity_count", "coma_score")),
    *(Column(name, worse="higher") for name in ("adl_patient", "adl_surrogate")),
    *map(Column, ("mean_arterial_pressure", "heart_rate", "respiratory_rate", "temperature")),
    *map(Column, ("white_cells", "creatinine", "sodium")),
    Column("albumin", worse="lower"),
    Column("bilirubin", worse="higher"),
)


@dataclass(frozen=True)
class LungCohort:
    """`table` holds the columns by name, with `time_months` and `event`."""

    table: pd.DataFrame
    columns: tuple[Column, ...]
    settings: Settings

    @property
    def values(self) -> Floats:
        """Measurements and category codes, with NaN for unknown."""
        coded = [
            self.table[c.name].map({level: code for code, level in enumerate(c.levels)})
            if c.levels
            else self.table[c.name]
            for c in self.columns
        ]
        return np.column_stack(coded).astype(float)

    @property
    def time(self) -> Floats:
        return np.asarray(self.table["time_months"], dtype=float)

    @property
    def event(self) -> Flags:
        return np.asarray(self.table["event"], dtype=bool)


def resected(data: Path) -> LungCohort:
    """TCGA and GEO without stage IV. `series` names each patient's cohort, and is no node."""
    files = ("tcga_luad_lusc.csv", "geo_nsclc.csv")
    table = pd.concat([pd.read_csv(data / "lung" / name) for name in files])
    table = table[table["stage"] != "IV"].reset_index(drop=True)
    parts = ("t_stage", "n_stage")
    staging = tuple((part, "stage") for part in parts)
    others = [column.name for column in RESECTED_COLUMNS if column.name not in (*parts, "stage")]
    settings = Settings(
        required=staging,
        rising=staging,
        # With any other link, a worse T or N could hint at a milder value of something else,
        # and so raise the estimate within a stage.
        forbidden=(*product(parts, others), *product(others, parts)),
        indirect=parts,
        rule="minimum",
        last_month=60,
    )
    return _cohort(table, RESECTED_COLUMNS, settings, "series")


def advanced(data: Path) -> LungCohort:
    """SUPPORT2's hospital patients with metastatic lung cancer."""
    table = pd.read_csv(data / "lung" / "support2_lung.csv")
    return _cohort(table, ADVANCED_COLUMNS, Settings(rule="minimum", last_month=24))


def _cohort(
    table: pd.DataFrame, columns: tuple[Column, ...], settings: Settings, *extra: str
) -> LungCohort:
    kept = [*(column.name for column in columns), "time_months", "event", *extra]
    return LungCohort(table[kept], columns, settings)
