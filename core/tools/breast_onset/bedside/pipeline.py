"""Predict from a saved pipeline: features from the inputs, then any of the learners."""

from typing import Self

import numpy as np

from ....arrays import Floats
from ....models.card import Card
from ....models.model import Arrays
from ....models.unknowns import Unknowns
from ....patients.batch import Patients, count
from ....patients.inputs import Input
from ....record import Record
from ....survival.interpolation import read_at
from ....survival.learners.saved import Body, Head, SavedLearner
from .features import Feature, Features
from .onset import OnsetModel

KIND = "pipeline"


class PipelineStructure(Record):
    features: list[Feature]
    body: Body
    head: Head


class SavedPipeline(OnsetModel):
    """The imputer serves training only. Here, as in every model, an unknown is averaged over.

    So no patient's row is kept, as KNN would need, and a what-if of one input moves no other.
    """

    def __init__(
        self, inputs: list[Input], structure: PipelineStructure, arrays: Arrays, unknowns: Unknowns
    ) -> None:
        self._features = Features(inputs, structure.features)
        self._learner = SavedLearner(structure.body, structure.head, arrays)
        self._columns, self._centre, self._scale = (
            arrays[name] for name in ("columns", "centre", "scale")
        )
        self._unknowns = unknowns

    @classmethod
    def load(cls, card: Card, arrays: Arrays) -> Self:
        return cls(
            card.inputs, PipelineStructure.model_validate(card.structure), arrays, card.unknowns()
        )

    def _risk(self, women: Patients, months: Floats, survived: float) -> Floats:
        times = np.append(survived, months)
        free = np.empty((count(women), len(times)))
        for block in self._unknowns.complete(women, self._features.inputs):
            x = self._features.matrix(block.completed)[:, self._columns]
            x -= self._centre
            x /= self._scale
            each = read_at(times, self._learner.months, self._learner.survival(x))
            shape = len(block.rows), len(block.weights), len(times)
            free[block.rows] = np.einsum("wct,c->wt", each.reshape(shape), block.weights)
        return np.clip(1 - free[:, 1:] / np.maximum(free[:, :1], 1e-300), 0, 1)
