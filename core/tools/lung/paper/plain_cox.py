"""The comparator: an ordinary Cox model on every column, with unknowns simply filled in."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Flags, Floats
from ....survival.likelihood import PartialLikelihood
from ..bedside.settings import Column

RIDGE = 1.0


def plain_cox_survival(
    values: Floats,
    columns: Sequence[Column],
    time: Floats,
    event: Flags,
    new_values: Floats,
    months: Floats,
) -> Floats:
    """Fit to `values`, and return the survival of `new_values`, shaped (patients, months).

    A measurement is linear and filled with its median; a category is filled with its commonest
    level. Both come from the training rows alone.
    """
    count = len(values)
    parts = [np.empty((count + len(new_values), 0))]
    for column, both in zip(columns, np.vstack([values, new_values]).T, strict=True):
        known = both[:count][~np.isnan(both[:count])]
        if len(np.unique(known)) < 2:
            continue
        if column.levels:
            commonest = np.bincount(known.astype(np.intp)).argmax()
            others = np.delete(np.arange(len(column.levels)), commonest)
            parts.append((both[:, None] == others).astype(float))
        else:
            parts.append(np.nan_to_num((both[:, None] - np.median(known)) / known.std()))
    design = np.hstack(parts)
    likelihood = PartialLikelihood(design[:count], time, event)
    coefficients = likelihood.maximise(RIDGE)[0]
    hazard = likelihood.baseline(coefficients, months).hazard
    return np.exp(-np.outer(np.exp(design[count:] @ coefficients), hazard))
