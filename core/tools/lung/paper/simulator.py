"""A made-up cohort of the paper's size and shape, whose true network and parents are known.

The variables have the paper's kinds of names, but every table and effect is arbitrary. Nothing
here is a clinical estimate.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ....arrays import Flags, Floats
from ....data_files import read_toml
from ....network.model import Network
from ....network.sampling import sample
from ..bedside.bands import AGE_CUTS
from ..bedside.settings import Column, NetworkSettings

PATIENTS = 5_240
MEASUREMENTS = ("fibrinogen", "eosinophils", "red_cells", "white_cells", "platelets", "albumin")
TRUTH = read_toml(Path(__file__).with_suffix(".toml"))
LINK_STRENGTH = 1.6
MEDIAN_MONTHS = 150.0
LONGEST_FOLLOW_UP = 72.0


@dataclass(frozen=True)
class SimulatedCohort:
    """`table` is as a site's file would be, with `time_months` and `event`."""

    table: pd.DataFrame
    columns: tuple[Column, ...]
    settings: NetworkSettings

    @property
    def values(self) -> Floats:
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


@dataclass(frozen=True)
class Simulation:
    cohort: SimulatedCohort
    network: Network
    survival_parents: tuple[str, ...]


def simulate(patients: int = PATIENTS, missing: float = 0.0, seed: int = 0) -> Simulation:
    """Draw patients with exponential survival and uniform censoring; about a quarter die.

    A share `missing` of the values, other than age and sex, is then hidden at random.
    """
    rng = np.random.default_rng([seed, patients])
    columns = tuple(map(_column, TRUTH))
    names = tuple(TRUTH)
    sizes = tuple(len(column.levels) or len(column.cuts) + 1 for column in columns)
    parents = tuple(tuple(map(names.index, node["parents"])) for node in TRUTH.values())
    tables = (_table([sizes[p] for p in group], sizes[n]) for n, group in enumerate(parents))
    network = Network(names, sizes, parents, tuple(tables))
    states = sample(network, patients, seed)

    score = states / (np.array(sizes) - 1) @ [node["log_hazard_ratio"] for node in TRUTH.values()]
    death = rng.exponential(MEDIAN_MONTHS / np.log(2) / np.exp(score - score.mean()))
    censoring = rng.uniform(0, LONGEST_FOLLOW_UP, patients)
    table = pd.DataFrame({"time_months": np.minimum(death, censoring), "event": death < censoring})
    for column, state in zip(columns, states.T, strict=True):
        if column.levels:
            values = np.array(column.levels)[state]
        else:
            width = column.cuts[1] - column.cuts[0]
            values = column.cuts[0] + width * (state - 1 + rng.random(patients))
        hidden = rng.random(patients) < (0 if column.name in ("age", "sex") else missing)
        table[column.name] = pd.Series(values).mask(hidden)
    true_parents = tuple(name for name, node in TRUTH.items() if node["log_hazard_ratio"])
    return Simulation(SimulatedCohort(table, columns, NetworkSettings()), network, true_parents)


def _column(name: str) -> Column:
    if name == "age" or name in MEASUREMENTS:
        return Column(name, cuts=AGE_CUTS if name == "age" else (1.0, 2.0))
    if name == "stage":
        return Column(name, ("I", "II", "III", "IV"), worse="higher")
    return Column(name, ("female", "male") if name == "sex" else ("no", "yes"))


def _table(parent_sizes: list[int], size: int) -> Floats:
    """Higher states of each parent make the node's higher states likelier."""
    push = sum(np.ix_(*(np.linspace(-0.5, 0.5, s) for s in parent_sizes)), np.zeros(()))
    odds = np.exp(LINK_STRENGTH * push[..., None] * np.linspace(0, 1, size))
    table: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return table
