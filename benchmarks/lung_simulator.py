"""A made-up cohort of the paper's size and shape, whose true network and parents are known.

The variables have the paper's kinds of names, but every table and effect is arbitrary. Nothing
here is a clinical estimate.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pgmpy.sampling import BayesianModelSampling

from core.arrays import Floats
from core.data_files import read_toml
from core.network.export import NamedNetwork
from core.network.model import Network
from core.survival.outcomes import Outcomes
from core.tools.lung.bedside.bands import AGE_CUTS
from core.tools.lung.bedside.settings import Column

PATIENTS = 5_240
MEASUREMENTS = ("fibrinogen", "eosinophils", "red_cells", "white_cells", "platelets", "albumin")
TRUTH = read_toml(Path(__file__).with_suffix(".toml"))
LINK_STRENGTH = 1.6
MEDIAN_MONTHS = 150.0
LONGEST_FOLLOW_UP = 72.0
# The last whole month to which anyone is followed.
LAST_MONTH = 71


@dataclass(frozen=True)
class Simulation:
    # As a site's file would be, with `time_months` and `event`.
    table: pd.DataFrame
    # The same patients, as `fit_cox_network` takes them.
    values: Floats
    columns: tuple[Column, ...]
    outcomes: Outcomes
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
    outcomes = Outcomes(np.minimum(death, censoring), death < censoring)
    table = pd.DataFrame({"time_months": outcomes.time, "event": outcomes.event})
    values = states.astype(float)
    for column, own in zip(columns, values.T, strict=True):
        if column.cuts:
            width = column.cuts[1] - column.cuts[0]
            own[:] = column.cuts[0] + width * (own - 1 + rng.random(patients))
        own[rng.random(patients) < (0 if column.name in ("age", "sex") else missing)] = np.nan
        levels = dict(enumerate(column.levels))
        table[column.name] = pd.Series(own).map(levels) if levels else own
    true_parents = tuple(name for name, node in TRUTH.items() if node["log_hazard_ratio"])
    return Simulation(table, values, columns, outcomes, network, true_parents)


def sample(network: Network, count: int, seed: int):
    """`count` independent complete rows, drawn by pgmpy."""
    numbers = [range(size) for size in network.sizes]
    sampler = BayesianModelSampling(NamedNetwork(network, numbers).to_pgmpy())
    drawn = sampler.forward_sample(count, seed=seed, show_progress=False)
    return np.array(drawn[list(network.names)], dtype=np.intp)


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
