"""The stack's attributes: inputs and derived node figures, as columns of numbers."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....patients.batch import Patients
from ....patients.inputs import ChoiceInput, Input
from ....record import Record

NODE_COUNTS = ("nodes_examined", "nodes_positive")
_DERIVED = ("nodes_negative", "node_ratio")
_SKEWED = 2


class Attribute(Record):
    """Indicators of `levels` or, without any, one standardised number."""

    name: str
    needs: list[str]
    levels: list[float] = []
    # The indicators then mean "this level or higher".
    ordered: bool = False
    # CEA runs from 1 to 8,000, which would swamp every distance.
    logarithmic: bool = False
    centre: float = 0
    scale: float = 1

    def raw(self, patients: Patients) -> Floats:
        if self.needs == [self.name]:
            values = patients[self.name]
        else:
            examined, positive = (patients[name] for name in NODE_COUNTS)
            # Counts that stand in for unknown ones may disagree.
            positive = np.minimum(positive, examined)
            is_ratio = self.name == "node_ratio"
            values = positive / np.maximum(examined, 1) if is_ratio else examined - positive
        return np.log1p(np.maximum(values, 0)) if self.logarithmic else values

    def columns(self, patients: Patients) -> Floats:
        values = self.raw(patients)[:, None]
        if not self.levels:
            return (values - self.centre) / self.scale
        return np.where(values >= self.levels if self.ordered else values == self.levels, 1.0, 0.0)


def matrix(attributes: Sequence[Attribute], patients: Patients) -> Floats:
    return np.concatenate([attribute.columns(patients) for attribute in attributes], axis=1)


def needed(attributes: Sequence[Attribute]) -> list[str]:
    return list(dict.fromkeys(name for attribute in attributes for name in attribute.needs))


def candidates(inputs: Sequence[Input], patients: Patients) -> list[Attribute]:
    """Every attribute that varies among these complete patients."""
    found = [_of_input(field, patients[field.name]) for field in inputs]
    numbers = {field.name for field in inputs if not isinstance(field, ChoiceInput)}
    if numbers.issuperset(NODE_COUNTS):
        found += [Attribute(name=n, needs=list(NODE_COUNTS)) for n in _DERIVED if n not in patients]
    varying = [attribute for attribute in found if np.ptp(attribute.raw(patients)) > 0]
    return [a if a.levels else _standardised(a, patients) for a in varying]


def _of_input(field: Input, values: Floats) -> Attribute:
    if not isinstance(field, ChoiceInput):
        return Attribute(name=field.name, needs=[field.name])
    levels = np.unique(values).tolist()
    # Stages are ordered, but substages are not: IIIA outlives IIB.
    ordered = len(levels) == 2 or (field.is_stage and len(field.choices) <= 4)
    levels = levels[1:] if ordered else levels
    return Attribute(name=field.name, needs=[field.name], levels=levels, ordered=ordered)


def _standardised(attribute: Attribute, patients: Patients) -> Attribute:
    values = attribute.raw(patients)
    skewness = np.mean((values - values.mean()) ** 3) / values.std() ** 3
    attribute = attribute.model_copy(
        update={"logarithmic": bool(skewness > _SKEWED and values.min() >= 0)}
    )
    values = attribute.raw(patients)
    return attribute.model_copy(
        update={"centre": float(values.mean()), "scale": float(values.std())}
    )
