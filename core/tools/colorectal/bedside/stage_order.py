"""Hold any colorectal model to the one thing that is certain: a higher stage is no better."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats
from ....models.adjusted import recalibrated
from ....models.card import Card
from ....models.model import Arrays, Kind, Predictor
from ....models.recalibration import Recalibration
from ....models.results import NO_ARM, Band, Curves
from ....patients.batch import Patients, count, take
from ....patients.common import STAGE
from ....patients.inputs import choices_in


@dataclass(frozen=True)
class InStageOrder:
    """Each figure is capped at the same patient's in every lower stage. Its range covers both.

    Stages have their own baselines or trees, which cross where patients are few.
    """

    origin: Predictor

    def recalibrated(self, recalibration: Recalibration) -> "InStageOrder":
        return InStageOrder(recalibrated(self.origin, recalibration))

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        own = self.origin.predict(patients, months, survived, interval).arms[NO_ARM]
        rows, stages = np.nonzero(patients[STAGE.name][:, None] > np.arange(len(STAGE.choices)))
        if len(rows):
            milder = take(patients, rows) | {STAGE.name: stages.astype(float)}
            caps = self.origin.predict(milder, months, survived, False).arms[NO_ARM].values
            by_stage = np.ones((len(STAGE.choices), count(patients), len(months)))
            by_stage[stages, rows] = caps
            own = _capped(own, by_stage.min(axis=0))
        return Curves(months, {NO_ARM: own})


def _capped(band: Band, cap: Floats) -> Band:
    values = np.minimum(band.values, cap)
    if band.low is None or band.high is None:
        return replace(band, values=values)
    excess = band.values - values
    return Band(values, np.maximum(band.low - excess, 0), band.high)


def in_stage_order(load: Kind) -> Kind:
    """Substages are left alone, because IIIA really does better than IIC."""

    def load_ordered(card: Card, arrays: Arrays) -> Predictor:
        values = choices_in(card.inputs).get(STAGE.name)
        is_grouped = values and values == [group for group in STAGE.values if group in values]
        return InStageOrder(load(card, arrays)) if is_grouped else load(card, arrays)

    return load_ordered
