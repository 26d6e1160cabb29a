"""The whole fit of a Cox Bayesian network, on any columns."""

from collections.abc import Sequence
from dataclasses import dataclass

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

# Nothing causes these.
ROOTS = ("age", "sex")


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
    last_month = settings.last_month
    # Later deaths would pull the hazard ratios towards years for which no figure is given.
    outcomes = outcomes.until(last_month)
    if outcomes.event.sum() < settings.lasso_folds:
        raise InputError(f"Training needs {settings.lasso_folds} deaths by month {last_month}.")

    cuts = tuple(cuts_for(column, values[:, node]) for node, column in enumerate(columns))
    states = tuple(c.levels or band_names(edges) for c, edges in zip(columns, cuts, strict=True))
    sizes = [len(group) for group in states]
    rows = to_states(values, names, sizes, cuts)

    into_roots = [(name, root) for root in ROOTS if root in names for name in names]
    constraints = Constraints.between(names, settings.required, [*settings.forbidden, *into_roots])
    arcs, strength = averaged_structure(rows, sizes, constraints, settings.bootstraps, seed)
    network = fit_tables(rows, names, sizes, parents_of(arcs))
    rising = [(names.index(parent), names.index(child)) for parent, child in settings.rising]
    network = with_rising_arcs(network, rising)

    design = StateDesign(columns, posteriors(network, rows))
    selection = select_parents(design, rows, outcomes, settings, seed)
    outcome = fit_survival_node(design, selection.selected, outcomes, last_month)
    return NetworkFit(CoxNetwork(network, states, cuts, strength, outcome), selection)
