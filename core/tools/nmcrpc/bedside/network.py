"""Predict from the saved networks: one for each treatment and fold, averaged over the folds."""

import numpy as np

from ....arrays import Flags, Floats
from ....models.adjusted import Adjusted, adjusted
from ....models.card import Card
from ....models.model import Arrays
from ....models.recalibration import Recalibration
from ....models.results import Band, Curves
from ....patients.batch import Patients, count, take
from ....record import Record
from . import gru, overlap
from .features import Sequences, VisitFeature
from .treatments import ARMS

KIND = "wtte-rnn"
# Bounds the memory that a large file needs.
_BLOCK_MEN = 2_000


class NetworkStructure(Record):
    features: list[VisitFeature]
    landmark_months: float
    smallest_gain: float


class Networks:
    """Curves from the landmark. The arrays hold the ADT networks first, then the intensified.

    There is no interval: the folds share most of their men, so their spread would be too narrow.
    """

    def __init__(self, card: Card, arrays: Arrays) -> None:
        self.structure = NetworkStructure.model_validate(card.structure)
        self._arrays = arrays

    def recalibrated(self, recalibration: Recalibration) -> "RecalibratedNetworks":
        return RecalibratedNetworks(self, recalibration)

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        survival = np.empty((len(ARMS), count(patients), len(months)))
        for start in range(0, count(patients), _BLOCK_MEN):
            block = slice(start, start + _BLOCK_MEN)
            sequences = Sequences.of(self.structure.features, take(patients, block))
            outputs = gru.at_latest_visit(self._arrays, sequences)
            survival[:, block] = _mean_of_folds(outputs, months, survived)
        return _curves(months, survival)

    def visit_by_visit(self, man: Patients, months: Floats) -> tuple[Floats, Curves]:
        """For one man: each visit's months before his latest, and curves with a row for each.

        Every row is about the same period, from what was known by that visit. The last row is
        what `predict` gives.
        """
        sequences = Sequences.of(self.structure.features, man)
        _, outputs = gru.forward(self._arrays, sequences, np.zeros(1, dtype=np.intp))
        return sequences.months, _curves(months, _mean_of_folds(outputs, months, 0))

    def unlike(self, patients: Patients) -> dict[str, Flags]:
        return overlap.unlike(self.structure.features, self._arrays, patients)


class RecalibratedNetworks(Networks):
    """Both arms move together, so a site's choice of whom to treat does not enter the gain."""

    def __init__(self, origin: Networks, recalibration: Recalibration) -> None:
        self.structure, self._arrays = origin.structure, origin._arrays
        self._origin, self._curves = origin, adjusted(origin, recalibration)

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        return self._curves.predict(patients, months, survived, interval)

    def visit_by_visit(self, man: Patients, months: Floats) -> tuple[Floats, Curves]:
        visits = self._origin.visit_by_visit
        each = Adjusted(lambda him, at, *_: visits(him, at)[1].arms, self._curves.adjustment)
        before = Sequences.of(self.structure.features, man).months
        return before, each.predict(man, months, interval=False)


def _mean_of_folds(outputs: Floats, months: Floats, survived: float) -> Floats:
    by_arm = outputs.reshape(len(ARMS), -1, *outputs.shape[1:])
    survival = gru.weibull_survival(by_arm, np.append(survived, months)).mean(axis=1)
    conditional: Floats = survival[..., 1:] / survival[..., :1]
    return conditional


def _curves(months: Floats, survival: Floats) -> Curves:
    return Curves(months, {arm: Band(values) for arm, values in zip(ARMS, survival, strict=True)})
