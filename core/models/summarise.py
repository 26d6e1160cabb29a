"""Reduce training patients to the summary that a card keeps."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from ..arrays import Flags, Floats
from ..patients.batch import Patients
from ..patients.inputs import ChoiceInput, Input
from .cohort import Grouping, Spread

# No stored mean or curve rests on fewer patients than this.
FEWEST_PATIENTS = 10
_FEWEST_FOR_OWN_SPREAD = 30
_NUMBER_LEVELS = 7


def grouping(
    inputs: Sequence[Input], names: Sequence[str], cuts: Mapping[str, Sequence[float]] = {}
) -> Grouping:
    """Groups by each value of the named choices, and by bands of the numbers in `cuts`."""
    sizes = {field.name: len(field.choices) for field in inputs if isinstance(field, ChoiceInput)}
    by_choice = {name: [float(code) for code in range(1, sizes[name])] for name in names}
    return Grouping(cuts=by_choice | {name: list(points) for name, points in cuts.items()})


def group_labels(inputs: Sequence[Input], groups: Grouping) -> list[str]:
    by_name = {field.name: field for field in inputs}
    parts = [_band_labels(by_name[name], cuts) for name, cuts in groups.cuts.items()]
    return [", ".join(labels) for labels in product(*parts)]


def _band_labels(field: Input, cuts: list[float]) -> list[str]:
    name = field.name.replace("_", " ")
    if isinstance(field, ChoiceInput):
        return [f"{name} {choice.value}" for choice in field.choices]
    between = [f"{name} {low:g} to under {high:g}" for low, high in pairwise(cuts)]
    return [f"{name} under {cuts[0]:g}", *between, f"{name} {cuts[-1]:g} and over"]


def group_rows(inputs: Sequence[Input], groups: Grouping, patients: Patients) -> dict[str, Flags]:
    group = groups.group_of(patients)
    return {label: group == index for index, label in enumerate(group_labels(inputs, groups))}


def spreads(
    inputs: Sequence[Input], groups: Grouping, patients: Patients
) -> list[dict[str, Spread]]:
    """The optional inputs' spreads in each group, then every input's in the whole cohort."""
    known = {name: ~np.isnan(values) for name, values in patients.items()}
    overall = {
        field.name: _spread(field, patients[field.name][known[field.name]])
        for field in inputs
        if known[field.name].any()
    }
    within = [
        {
            field.name: _spread(field, values)
            for field in inputs
            if field.optional
            and len(values := patients[field.name][rows & known[field.name]])
            >= _FEWEST_FOR_OWN_SPREAD
        }
        for rows in group_rows(inputs, groups, patients).values()
    ]
    return [*within, overall]


def _spread(field: Input, values: Floats) -> Spread:
    if isinstance(field, ChoiceInput):
        levels, counts = np.unique(values, return_counts=True)
    else:
        size = int(np.clip(len(values) // FEWEST_PATIENTS, 1, _NUMBER_LEVELS))
        slices = np.array_split(np.sort(values), size)
        levels = np.array([float(f"{part.mean():.4g}") for part in slices])
        counts = np.array([len(part) for part in slices])
    return Spread(values=levels.tolist(), shares=(counts / counts.sum()).round(6).tolist())
