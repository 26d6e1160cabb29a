"""Invented patients from a network, drawn by pgmpy."""

import numpy as np
from pgmpy.sampling import BayesianModelSampling

from ..arrays import Integers
from .export import NamedNetwork
from .model import Network


def sample(network: Network, count: int, seed: int) -> Integers:
    """`count` independent complete rows."""
    numbers = [[str(state) for state in range(size)] for size in network.sizes]
    sampler = BayesianModelSampling(NamedNetwork(network, numbers).to_pgmpy())
    drawn = sampler.forward_sample(count, seed=seed, show_progress=False)
    return np.array(drawn[list(network.names)], dtype=np.intp)
