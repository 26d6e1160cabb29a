"""A GRU's loop over the visits, as one torch operation.

Hand-written for speed: see torch's own GRU in the `methods` benchmark.

With layers this small, torch spends its time on recording each step and not on arithmetic. Here
the loop is the one that predicts, and its gradient needs only a few array operations a step.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..bedside import gru


class _Recurrence(torch.autograd.Function):
    """Arguments and result are those of `gru.states`."""

    @staticmethod
    def forward(
        ctx: Any, pushed: Tensor, weights: Tensor, bias: Tensor, sizes: list[int]
    ) -> Tensor:
        arrays = [tensor.detach().numpy() for tensor in (pushed, weights, bias)]
        states = gru.states(arrays[0], arrays[1], arrays[2], sizes)
        ctx.kept = (*arrays, states, sizes)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, *by_output: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        pushed, weights, bias, states, sizes = ctx.kept
        rows, units = states.shape
        # Every state is known by now, so the gates and their slopes need no loop.
        before = np.zeros_like(states)
        lag = np.array(sizes)[:-1].repeat(sizes[1:])
        before[sizes[0] :] = states[np.arange(sizes[0], rows) - lag]
        recalled = before @ weights + bias
        reset, update, candidate = gru.gates(pushed, recalled)
        through_candidate = (1 - update) * (1 - candidate**2)
        slopes = np.stack(
            [
                through_candidate * recalled[:, -units:] * reset * (1 - reset),
                (before - candidate) * update * (1 - update),
                through_candidate * reset,
            ],
            axis=1,
        )
        by_state, stop = by_output[0].numpy().copy(), rows
        for size, earlier in zip(sizes[:0:-1], sizes[-2::-1], strict=True):
            step, stop = slice(stop - size, stop), stop - size
            through_gates = (by_state[step, None] * slopes[step]).reshape(size, -1) @ weights.T
            by_state[stop - earlier :][:size] += by_state[step] * update[step] + through_gates
        by_recalled = (by_state[:, None] * slopes).reshape(rows, -1)
        by_pushed = np.hstack([by_recalled[:, :-units], by_state * through_candidate])
        return (
            torch.from_numpy(by_pushed),
            torch.from_numpy(before.T @ by_recalled),
            torch.from_numpy(by_recalled.sum(axis=0)),
            None,
        )


recur: Callable[[Tensor, Tensor, Tensor, list[int]], Tensor] = _Recurrence.apply
