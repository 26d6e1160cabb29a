"""Apply published treatment effects to any model's curve.

A model's patients were treated as they were. With a share p treated at the hazard ratio h, the
hazard without treatment is the model's divided by 1 + p (h - 1), summed over the treatments. Each
option's hazard is that times its own ratio, period by period.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats
from ..patients.batch import Patients, count
from ..patients.checking import Remark
from .results import NO_ARM, Band, Curves, Scores

Predict = Callable[[Patients, Floats, float, bool], Curves | Scores]


@dataclass(frozen=True)
class TreatmentEffect:
    """One option against another, for some patients over one period."""

    option: str
    against: str
    applies: Callable[[Patients], Flags]
    from_month: float
    to_month: float
    # The ratio, and the low and high ends of its 95% interval.
    hazard_ratio: tuple[float, float, float]
    # Of the model's own patients.
    share_treated: float
    citation: str


@dataclass(frozen=True)
class Harm:
    """How many in 100 had a side effect, in the two arms of one study."""

    option: str
    study: str
    treatment: str
    control: str
    harm: str
    percent: float
    control_percent: float
    citation: str


@dataclass(frozen=True)
class Treatments:
    # By option. The control comes first, and every other after the one that it is against.
    labels: dict[str, str]
    effects: Sequence[TreatmentEffect]
    harms: Sequence[Harm]

    @cached_property
    def control(self) -> str:
        return next(iter(self.labels))

    def harms_of(self, option: str) -> list[Harm]:
        return [harm for harm in self.harms if harm.option == option]

    def citations_of(self, option: str) -> list[str]:
        return list(dict.fromkeys(e.citation for e in self.effects if e.option == option))

    def remarks(self, patients: Patients, accepted: Flags) -> Iterator[Remark]:
        """Where each option's effect comes from, for those to whom it applies."""
        cited: dict[str, Flags] = {}
        for effect in self.effects:
            text = (
                f"{self.labels[effect.option]}: the effect is from {effect.citation.rstrip('.')}."
            )
            cited[text] = cited.get(text, np.False_) | effect.applies(patients)
        for text, applies in cited.items():
            yield from Remark.on("", applies & accepted, text)

    def predict(
        self, model: Predict, patients: Patients, months: Floats, survived: float, interval: bool
    ) -> Curves:
        """The model's own curve, and then each option's. One that does not apply is NaN.

        None applies to a patient who has already lived some time, as the choice is then past.
        """
        own = model(patients, months, survived, interval)
        assert isinstance(own, Curves)
        band = _as_survival(own.arms[NO_ARM], own.measure)
        arms = {}
        for option, powers in self._powers(model, patients, months).items():
            arm = under_ratio(band, powers * np.nan if survived else powers, interval)
            is_exact = option == self.control and band.low is None
            arms[option] = _as_survival(Band(arm.values) if is_exact else arm, own.measure)
        return Curves(months, own.arms | arms, own.measure)

    def gain_ranges(
        self, model: Predict, patient: Patients, month: float
    ) -> dict[str, tuple[float, float]]:
        """For one patient, the 95% interval of each treatment's gain, from its ratio alone."""
        months = np.array([month])
        own, powers = _survival(model, patient, months)[0, 0], self._powers(model, patient, months)
        untreated = powers.pop(self.control)[:, 0, 0]
        return {name: gain_range(own, each[:, 0, 0], untreated) for name, each in powers.items()}

    def _powers(self, model: Predict, patients: Patients, months: Floats) -> dict[str, Floats]:
        """What the model's survival is raised to: by the three ratios, patients and months."""
        edges = np.array([[each.from_month, each.to_month] for each in self.effects])
        ends = np.union1d(months, edges[edges < months.max()])
        ends = np.union1d(ends[ends > 0], [months.max() or edges[edges > 0].min()])
        hazard = -np.log(np.clip(_survival(model, patients, ends), 1e-300, 1))
        # Above 0, so that a stretch without events has its period's ratio and not 0 / 0.
        rises = np.maximum(np.diff(hazard, prepend=0), 1e-200)
        ratios, shares = self._ratios(patients, ends)
        treated = [np.nan_to_num(shares[name] * (ratios[name] - 1)) for name in shares]
        has_option = np.any([~np.isnan(ratios[name]) for name in shares], axis=0)
        untreated = np.where(has_option, rises / (1 + np.sum(treated, axis=0)), np.nan)
        at = np.searchsorted(ends, months)
        return {
            option: (np.cumsum(untreated * ratio, axis=-1) / np.cumsum(rises, axis=-1))[..., at]
            for option, ratio in ratios.items()
        }

    def _ratios(
        self, patients: Patients, ends: Floats
    ) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """Each option's ratios against the control, and its share, in the periods up to `ends`."""
        shape = (count(patients), len(ends))
        # A ratio's logarithm, and the squares of its distances to the ends of its interval.
        # Along a chain of trials, all three add up.
        sums, shares = {self.control: np.zeros((3, *shape))}, {}
        for option in list(self.labels)[1:]:
            sums[option], shares[option] = np.full((3, *shape), np.nan), np.zeros(shape)
            for effect in (each for each in self.effects if each.option == option):
                in_period = (ends > effect.from_month) & (ends <= effect.to_month)
                cells = effect.applies(patients)[:, None] & in_period & np.isnan(sums[option][0])
                log, low, high = np.log(effect.hazard_ratio)
                step = np.array([[log], [(log - low) ** 2], [(high - log) ** 2]])
                sums[option][:, cells] = sums[effect.against][:, cells] + step
                shares[option][cells] = effect.share_treated
        ratios = {
            option: np.exp([log, log - np.sqrt(below), log + np.sqrt(above)])
            for option, (log, below, above) in sums.items()
        }
        return ratios, shares


def under_ratio(survival: Band, powers: Floats, interval: bool) -> Band:
    """Survival under a hazard ratio, given first and then at the two ends of its interval.

    Where the curve has a range of its own, the two are independent on the log-hazard scale.
    """
    values = survival.values ** powers[0]
    # NumPy makes 1 of 1 to the power NaN.
    np.copyto(values, np.nan, where=np.isnan(powers[0]))
    if not interval:
        return Band(values)
    moves = np.log(powers / powers[0])
    worse, better = moves.max(axis=0), -moves.min(axis=0)
    if survival.low is not None and survival.high is not None:
        own = _log_hazard(survival.values)
        worse = np.hypot(worse, _log_hazard(survival.low) - own)
        better = np.hypot(better, own - _log_hazard(survival.high))
    return Band(values, values ** np.exp(worse), values ** np.exp(-better))


def gain_range(survival: float, treated: Floats, untreated: Floats) -> tuple[float, float]:
    """From the powers of the two arms, as `under_ratio` takes them."""
    gains = survival**treated - survival**untreated
    return float(gains.min()), float(gains.max())


def _log_hazard(survival: Floats) -> Floats:
    logs: Floats = np.log(-np.log(np.clip(survival, 1e-300, 1 - 1e-15)))
    return logs


def _survival(model: Predict, patients: Patients, months: Floats) -> Floats:
    curves = model(patients, months, 0, False)
    assert isinstance(curves, Curves)
    return _as_survival(curves.arms[NO_ARM], curves.measure).values


def _as_survival(band: Band, measure: str) -> Band:
    """A risk as the chance of being spared, and the other way round."""
    if measure == "survival":
        return band
    return Band(*(1 - each for each in (band.values, band.high, band.low) if each is not None))
