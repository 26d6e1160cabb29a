"""What every breast onset model can answer."""

from abc import ABC, abstractmethod

import numpy as np

from ...arrays import Floats
from ...models.results import NO_ARM, Band, Curves
from ...patients.batch import Patients, count, take
from .checks import with_bmi

# Bounds the memory that one block of women needs.
_BLOCK_ROWS = 4_096
# Ages and months are given in decimals, so a curve's last age is met only to within rounding.
AGE_TOLERANCE = 1e-9
LIFETIME_AGE = 80


class OnsetModel(ABC):
    """A `Predictor` of risk. None has an interval: the published figures come without errors."""

    # The age at which a published model ends.
    last_age: int | None = None

    @abstractmethod
    def _risk(self, women: Patients, months: Floats, survived: float) -> Floats: ...

    def risk(self, women: Patients, months: Floats, survived: float = 0) -> Floats:
        """Women by months from now, for those still free of cancer after `survived` months.

        NaN where the model ends. A model with a `last_age` also takes months for each woman.
        """
        women, risk = with_bmi(women), np.empty((count(women), months.shape[-1]))
        for start in range(0, len(risk), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            risk[rows] = self._risk(
                take(women, rows), months[rows] if months.ndim > 1 else months, survived
            )
        return risk

    def lifetime_risk(self, women: Patients, survived: float) -> Floats:
        months = 12 * (LIFETIME_AGE - women["age"])
        return np.where(
            months > survived, self.risk(women, months[:, None], survived)[:, 0], np.nan
        )

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        return Curves(months, {NO_ARM: Band(self.risk(patients, months, survived))}, "risk")

    def average_risk(self, women: Patients, months: Floats) -> Floats:
        """The risk of the average woman of the same age: one of whom nothing else is known."""
        unknown = np.full(count(women), np.nan)
        return self.risk({n: v if n == "age" else unknown for n, v in women.items()}, months)
