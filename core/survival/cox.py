"""Predict from a saved, stratified Cox model."""

from typing import Protocol, Self

import numpy as np

from ..arrays import Floats, Integers
from ..models.card import Card
from ..models.check_model import require, require_rising
from ..models.cohort import Grouping
from ..models.model import Arrays
from ..models.results import NO_ARM, Band, Curves
from ..models.unknowns import Unknowns
from ..patients.batch import Patients, count
from ..record import Record
from .design import Design, Term
from .interpolation import read_at
from .outcomes import log_log_interval

KIND = "cox"
# Survival is 0 long before this, and the square of such a ratio does not overflow.
_MOST_LOG_RATIO = 100


class CoxStructure(Record):
    """Each stratum has its own baseline hazard. The inputs that make the strata are required."""

    strata: Grouping = Grouping()
    terms: list[Term]


class DesignMaker(Protocol):
    """Makes the regression's matrix from these inputs."""

    inputs: list[str]

    def matrix(self, patients: Patients) -> Floats: ...


class Cox:
    """S(t | x) = exp(-H(t) exp(x . beta)), with H stored month by month and straight in between.

    The interval is the delta method's, for the coefficients and the baseline together (Tsiatis
    1981), carried through the average over unknown inputs and through conditioning.
    """

    def __init__(
        self, design: DesignMaker, strata: Grouping, arrays: Arrays, unknowns: Unknowns
    ) -> None:
        self._design, self._strata = design, strata
        self._needed = list(dict.fromkeys([*design.inputs, *strata.cuts]))
        self._unknowns = unknowns
        self._coefficients = arrays["coefficients"]
        self._root = np.linalg.cholesky(arrays["covariance"])
        # Strata by months by [hazard, its own variance, its whitened gradient...].
        self._baseline = np.dstack(
            [arrays["hazard"], arrays["hazard_variance"], arrays["hazard_gradient"] @ self._root]
        )

    @classmethod
    def load(cls, card: Card, arrays: Arrays) -> Self:
        require(arrays["hazard"].shape[1] > card.last_month, "the baseline ends before last_month")
        for name in ("hazard", "hazard_variance"):
            require_rising(name, arrays[name])
        structure = CoxStructure.model_validate(card.structure)
        return cls(Design(card.inputs, structure.terms), structure.strata, arrays, card.unknowns())

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Curves:
        baseline = self._baseline_at(np.append(survived, months), interval)
        survival, variance = np.empty((2, count(patients), len(months)))
        for block in self._unknowns.complete(patients, self._needed):
            shape = (len(block.rows), len(block.weights))
            design = self._design.matrix(block.completed)
            log_ratio = np.minimum(design @ self._coefficients, _MOST_LOG_RATIO)
            ratio = np.exp(log_ratio).reshape(*shape, 1)
            stratum = self._strata.group_of(block.completed)[:: shape[1]]
            # Patients by completions by times. Each completion's survival is taken relative to
            # the best one's, which keeps hopeless cases from 0 / 0.
            hazard = baseline[:, None, :, 0].take(stratum, axis=0)
            least = ratio.min(axis=1, keepdims=True)
            alive = np.exp(np.maximum((least - ratio) * hazard, -600)) * block.weights[:, None]
            total = alive.sum(axis=1)
            best = np.exp(least[:, 0] * (hazard[:, 0, :1] - hazard[:, 0, 1:]))
            survival[block.rows] = best * total[:, 1:] / total[:, :1]
            if interval and shape[1] == 1:
                own = variance_of_hazard(design @ self._root, baseline, stratum)
                variance[block.rows] = ratio[:, 0] ** 2 * own
            elif interval:
                pull = (alive * ratio / total[:, None]).transpose(0, 2, 1)
                whitened = (design @ self._root).reshape(*shape, -1)
                variance[block.rows] = _variance_of_log(pull, whitened, baseline[stratum])
        np.minimum(survival, 1, out=survival)
        bounds = log_log_interval(survival, variance) if interval else ()
        return Curves(months, {NO_ARM: Band(survival, *bounds)})

    def _baseline_at(self, months: Floats, interval: bool) -> Floats:
        table = self._baseline if interval else self._baseline[:, :, :1]
        return read_at(months, np.arange(table.shape[1], dtype=float), table, axis=1)


def variance_of_hazard(whitened: Floats, baseline: Floats, stratum: Integers) -> Floats:
    """What `_variance_of_log` comes to with nothing unknown, at a hazard ratio of 1.

    `whitened` is the design times a root of the covariance, and `baseline` is laid out as `Cox`'s.
    With the square multiplied out, no array of patients by times by coefficients is needed.
    """
    rise = baseline[:, 1:] - baseline[:, :1]
    hazard, gradient = rise[:, :, 0].take(stratum, axis=0), rise[:, :, 2:]
    of_baseline = rise[:, :, 1] + (gradient * gradient).sum(axis=2)
    of_patient = np.einsum("pc,pc->p", whitened, whitened)[:, None]
    of_both = (whitened @ gradient.transpose(0, 2, 1))[stratum, np.arange(len(stratum))]
    variance: Floats = hazard * (hazard * of_patient + 2 * of_both) + of_baseline[stratum]
    return variance


def _variance_of_log(pull: Floats, whitened: Floats, baseline: Floats) -> Floats:
    """Variance of log S(t) - log S(t0), where t0 is the first time.

    `pull` is each completion's hazard ratio times its share of the survivors.
    """
    hazard, own_variance, gradient = baseline[:, :, :1], baseline[:, :, 1], baseline[:, :, 2:]
    ratio = pull.sum(axis=2)
    slope = hazard * (pull @ whitened) + ratio[:, :, None] * gradient
    slope = slope[:, 1:] - slope[:, :1]
    before = (ratio[:, 1:] - ratio[:, :1]) ** 2 * own_variance[:, :1]
    since = ratio[:, 1:] ** 2 * (own_variance[:, 1:] - own_variance[:, :1])
    variance: Floats = np.einsum("ptc,ptc->pt", slope, slope) + before + since
    return variance
