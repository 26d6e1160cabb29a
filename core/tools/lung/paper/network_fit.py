"""The whole fit of a Cox Bayesian network, on any columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....arrays import Floats
from ....errors import InputError
from ....network.averaging import averaged_structure
from ....network.graph import parents_of
from ....network.inference import posteriors
from ....network.search import Constraints
from ....network.tables import fit_tables, with_rising_arcs
from ....survival.outcomes import Outcomes
from ..bedside.bands import band_names, cuts_for, to_states
from ..bedside.cox_network import CoxNetwork
from ..bedside.settings import Column, NetworkSettings
from .survival_fit import Selection, StateDesign, fit_survival_node, select_parents

FEWEST_FOLLOWED = 20


@dataclass(frozen=True)
class NetworkFit:
    model: CoxNetwork
    selection: Selection


def fit_cox_network(
    values: Floats,
    columns: Sequence[Column],
    outcomes: Outcomes,
    settings: NetworkSettings,
    seed: int = 0,
) -> NetworkFit:
    """Discretise, learn the network, select the survival node's parents and fit its Cox model.

    `values` has a row a patient, holding measurements, category codes and NaN for unknown.
    Every column becomes a node, whether or not it predicts survival.
    """
    names = [column.name for column in columns]
    last_month = _last_month(outcomes.time, settings.last_month)
    # Later deaths would pull the hazard ratios towards years for which no figure is given.
    outcomes = outcomes.until(last_month)
    if outcomes.event.sum() < settings.lasso_folds:
        raise InputError(f"Training needs {settings.lasso_folds} deaths by month {last_month}.")

    cuts = tuple(cuts_for(column, values[:, node]) for node, column in enumerate(columns))
    states = tuple(c.levels or band_names(edges) for c, edges in zip(columns, cuts, strict=True))
    sizes = [len(group) for group in states]
    rows = to_states(values, names, sizes, cuts)

    arcs, strength = averaged_structure(
        rows,
        sizes,
        Constraints.between(
            names, settings.required, settings.forbidden_arcs(names), settings.most_parents
        ),
        bootstraps=settings.bootstraps,
        threshold=settings.strength_threshold,
        seed=seed,
    )
    network = fit_tables(rows, names, sizes, parents_of(arcs), settings.smoothing)
    rising = [(names.index(parent), names.index(child)) for parent, child in settings.rising]
    network = with_rising_arcs(network, rising)

    design = StateDesign(columns, posteriors(network, rows))
    selection = select_parents(design, rows, outcomes, settings, seed)
    outcome = fit_survival_node(design, selection.selected, outcomes, last_month)
    return NetworkFit(CoxNetwork(network, states, cuts, strength, outcome), selection)


def _last_month(time: Floats, asked: int | None) -> int:
    supported = int(np.sort(time)[-FEWEST_FOLLOWED]) if len(time) >= FEWEST_FOLLOWED else 0
    last_month = max(supported, 1) if asked is None else asked
    if not 1 <= last_month <= supported:
        raise InputError(
            f"Fewer than {FEWEST_FOLLOWED} patients were followed to month {last_month}."
        )
    return last_month
