"""Fit one Weibull time-to-event network (Martinsson 2017) with torch, and keep it as arrays."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from ....arrays import Flags, Integers
from ....models.model import Arrays
from ....survival.early_stopping import best_so_far
from ....survival.outcomes import Outcomes
from ..bedside.features import Sequences, centre_and_scale, standardise
from ..bedside.gru import LAYERS, LOG_SHAPE_LIMIT, REFERENCE_MONTHS
from ..bedside.settings import LandmarkSettings
from .recurrence import recur

_FEWEST_BATCHES = 4
_FEWEST_EVENTS_TO_STOP = 30
_ON_LATEST_VISIT = 0.8


class WeibullNetwork(nn.Module):
    """Two GRU layers. The output reads their state and, to learn from few men, the visit itself."""

    def __init__(self, width: int, units: int, log_hazard: float) -> None:
        super().__init__()
        self.cells = [nn.GRUCell(units if layer else width, units) for layer in range(LAYERS)]
        self.layers = nn.ModuleList(self.cells)
        self.head = nn.Linear(units + width, 2)
        # It starts as the exponential curve that fits everyone.
        with torch.no_grad():
            self.head.weight.zero_()
            self.head.bias.copy_(torch.tensor([log_hazard, 0]))

    def forward(self, visits: Tensor, sizes: list[int]) -> Tensor:
        """Visits come step by step, as `Sequences.by_step` orders them."""
        signal = visits
        for cell in self.cells:
            pushed = nn.functional.linear(signal, cell.weight_ih, cell.bias_ih)
            signal = recur(pushed, cell.weight_hh.T, cell.bias_hh, sizes)
        outputs: Tensor = self.head(torch.cat([signal, visits], dim=1))
        return outputs

    def arrays(self) -> Arrays:
        parts: dict[str, tuple[Tensor, Tensor]] = {"head": (self.head.weight, self.head.bias)}
        for layer, cell in enumerate(self.cells):
            parts[f"input_{layer}"] = (cell.weight_ih, cell.bias_ih)
            parts[f"state_{layer}"] = (cell.weight_hh, cell.bias_hh)
        arrays = {}
        for name, (weights, bias) in parts.items():
            arrays[f"{name}_weights"] = weights.detach().numpy().T.copy()
            arrays[f"{name}_bias"] = bias.detach().numpy()[None].copy()
        return arrays


def weibull_loss(outputs: Tensor, time: Tensor, event: Tensor) -> Tensor:
    """Each row's negative log-likelihood, with events counted in whole months.

    An event in month m has probability S(m - 1) - S(m); a man censored at t has S(t).
    """
    shape = torch.exp(LOG_SHAPE_LIMIT * torch.tanh(outputs[:, 1]))

    def hazard(months: Tensor) -> Tensor:
        log_time = torch.log(months.clamp(min=1e-6) / REFERENCE_MONTHS)
        return torch.exp((outputs[:, 0] + shape * log_time).clamp(max=10)) * (months > 0)

    month = time.ceil().clamp(min=1)
    survived = hazard(torch.where(event, month - 1, time))
    within = (hazard(month) - survived).clamp(min=1e-12)
    return survived - event * torch.log(-torch.expm1(-within))


class Fitting:
    """One network's data. Every visit predicts the same outcome, counted from the landmark.

    Most of a man's weight is on his latest visit, where the decision is made. The rest is spread
    over all his visits. So a man who is tested often counts no more than another.
    """

    def __init__(self, sequences: Sequences, outcomes: Outcomes) -> None:
        self.sequences, self.outcomes, lengths = sequences, outcomes, sequences.lengths
        self.scaling = centre_and_scale(sequences.values)
        weight = ((1 - _ON_LATEST_VISIT) / lengths).repeat(lengths)
        weight[sequences.latest] += _ON_LATEST_VISIT
        self.visits = torch.tensor(standardise(sequences.values, self.scaling), dtype=torch.float32)
        self.weight = torch.tensor(weight, dtype=torch.float32)
        self.time = torch.tensor(outcomes.time.repeat(lengths), dtype=torch.float32)
        self.event = torch.tensor(outcomes.event.repeat(lengths))
        rate = max(outcomes.event.sum(), 1) / max(outcomes.time.sum(), 1)
        self.log_hazard = float(np.log(rate * REFERENCE_MONTHS))

    def new_network(self, units: int) -> WeibullNetwork:
        return WeibullNetwork(self.visits.shape[1], units, self.log_hazard)

    def loss(self, network: WeibullNetwork, men: Integers) -> Tensor:
        order, sizes = self.sequences.by_step(men)
        rows = torch.from_numpy(order)
        losses = weibull_loss(network(self.visits[rows], sizes), self.time[rows], self.event[rows])
        return losses @ self.weight[rows] / len(men)

    def fit(self, set_aside: Flags, settings: LandmarkSettings, seed: int) -> WeibullNetwork:
        """Adam on shuffled batches, keeping the epoch that does best on the men set aside.

        If they have too few events to judge by, it runs every epoch on everyone, as one batch.
        """
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            network = self.new_network(settings.hidden_units)
        decayed = [p for p in network.parameters() if p is not network.head.bias]
        decay = settings.weight_penalty / len(set_aside)
        optimiser = torch.optim.Adam(
            decayed, settings.learning_rate, weight_decay=decay, fused=True
        )
        optimiser.add_param_group({"params": [network.head.bias], "weight_decay": 0})

        def learn(men: Integers) -> None:
            optimiser.zero_grad()
            torch.autograd.backward(self.loss(network, men))
            nn.utils.clip_grad_norm_(decayed, 1.0)
            optimiser.step()

        if self.outcomes.event[set_aside].sum() < _FEWEST_EVENTS_TO_STOP:
            for _ in range(settings.most_epochs):
                learn(np.arange(len(set_aside)))
            return network
        rng, learners = np.random.default_rng(seed), np.flatnonzero(~set_aside)
        batches = max(_FEWEST_BATCHES, round(len(learners) / settings.batch_size))

        def epoch() -> float:
            for batch in np.array_split(rng.permutation(learners), batches):
                learn(batch)
            with torch.no_grad():
                return float(self.loss(network, np.flatnonzero(set_aside)))

        best = network
        for _ in best_so_far((epoch() for _ in range(settings.most_epochs)), settings.patience):
            best = deepcopy(network)
        return best
