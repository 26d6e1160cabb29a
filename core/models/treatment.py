"""Apply published treatment effects to any model's curve.

A model's patients were treated as they were. If a share p had a treatment with the hazard ratio h,
the hazard without it is the model's divided by 1 + p (h - 1). Each option's hazard is that times
its own ratio, period by period.

Powers and ratios have a first axis of variants: the estimates, and then each treatment's ratio in
turn at the two ends of its interval. The trials are independent, so the variants' moves are added
in squares.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats
from ..patients.batch import Patients, count, take
from ..patients.checking import Remark
from .results import NO_ARM, Band, Curves, Scores

# Bounds the memory that one block of patients needs.
_BLOCK_CELLS = 100_000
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
    # Of the model's own such patients: those who had it, or an option measured against it.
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
        A model without a range gives its options none.
        """
        step, blocks = _BLOCK_CELLS // len(months), []
        for start in range(0, max(count(patients), 1), step):
            some = take(patients, slice(start, start + step))
            own = model(some, months, survived, interval)
            assert isinstance(own, Curves)
            band = as_survival(own.arms[NO_ARM], own.measure)
            has_range, arms = band.low is not None, dict(own.arms)
            for option, powers in self._powers(model, some, months, has_range).items():
                arm = under_ratio(band, powers * np.nan if survived else powers, has_range)
                arms[option] = as_survival(arm, own.measure)
            blocks.append(arms)
            measure = own.measure
        return Curves(months, {arm: _join([b[arm] for b in blocks]) for arm in blocks[0]}, measure)

    def gain_ranges(
        self, model: Predict, patient: Patients, month: float
    ) -> dict[str, tuple[float, float]]:
        """For one patient, the 95% interval of each treatment's gain, from the ratios alone."""
        months = np.array([month])
        own = _survival(model, patient, months)[0, 0]
        powers = self._powers(model, patient, months, interval=True)
        untreated = powers.pop(self.control)[:, 0, 0]
        return {name: gain_range(own, each[:, 0, 0], untreated) for name, each in powers.items()}

    def _powers(
        self, model: Predict, patients: Patients, months: Floats, interval: bool
    ) -> dict[str, Floats]:
        """What the model's survival is raised to: by variants, patients and months."""
        edges = np.array([[each.from_month, each.to_month] for each in self.effects])
        ends = np.union1d(months, edges[edges < months.max()])
        ends = np.union1d(ends[ends > 0], [months.max() or edges[edges > 0].min()])
        hazard = -np.log(np.clip(_survival(model, patients, ends), 1e-300, 1))
        # Above 0, so that a stretch without events has its period's ratio and not 0 / 0.
        rises = np.maximum(np.diff(hazard, prepend=0), 1e-200)
        total, at = np.cumsum(rises, axis=-1), np.searchsorted(ends, months)
        return {
            option: (np.cumsum(rises * ratio, axis=-1) / total)[..., at]
            for option, ratio in self._ratios(patients, ends, interval).items()
        }

    def _ratios(self, patients: Patients, ends: Floats, interval: bool) -> dict[str, Floats]:
        """Each option's hazard over that of the model's patients, in the periods up to `ends`."""
        treatments = list(self.labels)[1:]
        shape = (1 + 2 * len(treatments) if interval else 1, count(patients), len(ends))
        ratios = {name: np.full(shape, np.nan) for name in self.labels}
        ratios[self.control][:], as_treated = 1, np.ones(shape)
        for place, option in enumerate(treatments):
            for effect in (each for each in self.effects if each.option == option):
                in_period = (ends > effect.from_month) & (ends <= effect.to_month)
                cells = effect.applies(patients)[:, None] & in_period
                variants = np.full((shape[0], 1), effect.hazard_ratio[0])
                if interval:
                    variants[2 * place + 1 : 2 * place + 3, 0] = effect.hazard_ratio[1:]
                before = ratios[effect.against][:, cells]
                ratios[option][:, cells] = before * variants
                as_treated[:, cells] += (
                    effect.share_treated * np.nan_to_num(before) * (variants - 1)
                )
        as_treated[np.all([np.isnan(ratios[name]) for name in treatments], axis=0)] = np.nan
        return {option: ratio / as_treated for option, ratio in ratios.items()}


def under_ratio(survival: Band, powers: Floats, interval: bool) -> Band:
    """Survival to these powers, such as a hazard ratio and the two ends of its interval."""
    values = survival.values ** powers[0]
    # NumPy makes 1 of 1 to the power NaN.
    np.copyto(values, np.nan, where=np.isnan(powers[0]))
    if not interval:
        return Band(values)
    better, worse = _in_squares(np.log(powers / powers[0]))
    if survival.low is not None and survival.high is not None:
        own = _log_hazard(survival.values)
        worse = np.hypot(worse, _log_hazard(survival.low) - own)
        better = np.hypot(better, own - _log_hazard(survival.high))
    return Band(values, values ** np.exp(worse), values ** np.exp(-better))


def gain_range(survival: float, treated: Floats, untreated: Floats) -> tuple[float, float]:
    """From the powers of the two arms, as `under_ratio` takes them."""
    gains = survival**treated - survival**untreated
    less, more = _in_squares(gains - gains[0])
    return float(gains[0] - less), float(gains[0] + more)


def _in_squares(moves: Floats) -> tuple[Floats, Floats]:
    """How far the variants together reach down, and up."""
    down, up = (np.linalg.norm(side(moves, 0), axis=0) for side in (np.minimum, np.maximum))
    return down, up


def _join(bands: Sequence[Band]) -> Band:
    parts = zip(*((band.values, band.low, band.high) for band in bands), strict=True)
    return Band(*(np.concatenate(part) for part in parts if part[0] is not None))


def _log_hazard(survival: Floats) -> Floats:
    logs: Floats = np.log(-np.log(np.clip(survival, 1e-300, 1 - 1e-15)))
    return logs


def _survival(model: Predict, patients: Patients, months: Floats) -> Floats:
    curves = model(patients, months, 0, False)
    assert isinstance(curves, Curves)
    return as_survival(curves.arms[NO_ARM], curves.measure).values


def as_survival(band: Band, measure: str) -> Band:
    """A risk as the chance of being spared, and the other way round."""
    if measure == "survival":
        return band
    return Band(*(1 - each for each in (band.values, band.high, band.low) if each is not None))
