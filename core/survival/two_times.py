"""Follow-up that is kept in two columns: the event's own time, and the last contact."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags
from ..errors import InputError
from ..patients.checking import Remark
from ..patients.spelling import quoted
from .durations import Times
from .event_coding import speaks_of_death
from .follow_up_columns import is_last_contact
from .status import Status

# Fewer rows than this show no habit of the file's.
_SEVERAL = 10
_NEARLY_ALL = 0.9
# A month's rounding is no disagreement.
_SLACK_MONTHS = 1.0


@dataclass(frozen=True)
class Joined:
    # The rows whose follow-up ends at the event's own time.
    at_own: Flags
    problems: list[Remark]
    cautions: list[str]


def is_time_of_event(death: Times, status: Status) -> bool:
    """Whether a time of death is that of the event, and not a later one."""
    event, dated = status.means("event"), death.is_read
    both = (event & dated).sum()
    fits = both >= _NEARLY_ALL * dated.sum() and both >= event.sum() / 2
    return status.event_is_death or bool(fits)


def ends_at_last_contact(end: Times, death: Times) -> bool:
    """By its name, or because the dead have nothing in it."""
    lacking = (death.is_read & ~end.is_filled).sum()
    return is_last_contact(end.name) or bool(lacking > death.is_read.sum() / 2)


def join(status: Status, end: Times, own: Times) -> Joined:
    event, others = status.means("event"), ~status.means("event") & ~status.means("unknown")
    _check_right_way_round(status, own, event, others)
    is_death = status.event_is_death or speaks_of_death(own.name)
    died = np.array([is_death and speaks_of_death(v) for v in status.values], dtype=bool)
    died_otherwise = others & (died[status.places] | (is_death & status.means("competing")))
    # A state in which nearly everyone has such a time is one that the column is kept for too.
    sizes, dated = np.bincount(status.places), np.bincount(status.places, own.is_read)
    is_habit = others & ((sizes >= _SEVERAL) & (dated >= _NEARLY_ALL * sizes))[status.places]
    at_own = own.is_filled & (event | died_otherwise | (is_habit & ~end.is_filled))
    against = own.is_read & others & ~died_otherwise & ~is_habit
    texts = [
        f"{quoted(value)} contradicts {own.name}, which is filled in" for value in status.values
    ]
    causes = np.where(against, np.array(texts, dtype=object)[status.places], "")
    cautions = []
    if (count := against.sum()) >= max(_SEVERAL, own.is_read.sum() / 5):
        raise InputError(
            f"{status.name}: it has no event in {count:,} of the {own.is_read.sum():,} rows where "
            f"{own.name} is filled in. Correct the one that is out of date."
        )
    if count:
        cautions.append(
            f"Rows rejected because {status.name} has no event but {own.name} is filled in: "
            f"{count:,}. If they did have the event, the observed risk is too low."
        )
    if count := (event & ~own.is_filled & end.is_read).sum():
        cautions.append(
            f"Rows with the event but nothing in {own.name}: {count:,}. "
            f"Their event is placed at {end.name}."
        )
    if is_death and (count := (at_own & (end.months > own.months + _SLACK_MONTHS)).sum()):
        cautions.append(
            f"Rows in which {end.name} is later than {own.name}: {count:,}. "
            f"Their follow-up ends at {own.name}."
        )
    return Joined(at_own, Remark.of_causes(status.name, causes), cautions)


def _check_right_way_round(status: Status, own: Times, event: Flags, others: Flags) -> None:
    if min(event.sum(), others.sum()) < _SEVERAL:
        return
    with_event, without = own.is_read[event].mean(), own.is_read[others].mean()
    if with_event < 0.5 < without:
        raise InputError(
            f"{status.name}: {own.name} is filled in for {without:.0%} of those without the event, "
            f"and for only {with_event:.0%} of those with it. Check which value is the event "
            "(--event-value)."
        )


def passed_over(status: Status, end: Times, death: Times, option: str) -> list[str]:
    """A caution, if a time of death that is not read tells another story."""
    differs = status.means("event") & (np.abs(death.months - end.months) > _SLACK_MONTHS)
    if not differs.any():
        return []
    return [
        f"{death.name} is not read, but it differs from {end.name} in {differs.sum():,} rows with "
        f"the event. If it ends their follow-up, say so ({option})."
    ]
