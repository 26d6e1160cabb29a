"""Deep survival machines (Nagpal et al. 2021): a network sets a mixture of Weibull curves.

Hand-written on torch, because pycox does not have them.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ..outcomes import SHORTEST_MONTHS
from .networks import network, repeatable, saved, train_until_no_gain
from .sample import Sample
from .saved import SavedLearner

# The components start with falling, constant and rising hazards.
_FIRST_LOG_SHAPES = np.array([-0.4, 0.0, 0.4])


def mixture_loss(net: nn.Sequential, sample: Sample) -> Tensor:
    """The exact negative log-likelihood; the authors minimise a bound on it."""
    logits, log_shapes, log_scales = net(torch.tensor(sample.x)).chunk(3, dim=1)
    time = np.maximum(sample.outcomes.time, SHORTEST_MONTHS) / sample.months[-1]
    log_time, event = torch.tensor(np.log(time)), torch.tensor(sample.outcomes.event)
    log_cumulative = (log_shapes.exp() * (log_time[:, None] - log_scales)).clamp(max=30)
    log_hazard = log_shapes + log_cumulative - log_time[:, None]
    each = event[:, None] * log_hazard - log_cumulative.exp()
    return -torch.logsumexp(logits.log_softmax(dim=1) + each, dim=1).mean()


def machines_network(sample: Sample) -> tuple[nn.Sequential, int]:
    rate = sample.outcomes.event.sum() / (sample.outcomes.time / sample.months[-1]).sum()
    # Every component starts with the exponential model's risk at the last month.
    log_scales = -np.log(rate) / np.exp(_FIRST_LOG_SHAPES)
    start = np.concatenate([np.zeros(len(log_scales)), _FIRST_LOG_SHAPES, log_scales])
    with repeatable(sample.seed):
        net = network(sample, start, hidden=True)
        return net, train_until_no_gain(net, mixture_loss, sample, rate=0.005)


def fit_survival_machines(sample: Sample) -> SavedLearner:
    net, stopped = machines_network(sample)
    return saved(net, "weibulls", sample.months, epochs=stopped)
