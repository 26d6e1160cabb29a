"""The options that a patient has, with what each gains and what it costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from ..arrays import Floats
from ..models.results import Band
from ..models.treatment import Harm
from . import words
from .sections import Cell, IconArray, ResultTable, Row, SideBySide
from .sentences import Sentence

Say = Callable[..., Sentence]


@dataclass(frozen=True)
class Gain:
    """The chances of the good outcome at one time, without a treatment and with it."""

    months: float
    untreated: float
    treated: float
    # The 95% interval of the difference, from the treatment effect alone.
    interval: tuple[float, float] | None = None

    @property
    def difference(self) -> float:
        return self.treated - self.untreated

    @property
    def in_100(self) -> int:
        """From the rounded figures, so that the numbers on the page add up."""
        return words.of_100(self.treated) - words.of_100(self.untreated)

    @property
    def number_needed_to_treat(self) -> int | None:
        """Rounded up, as is usual. None unless there is surely a gain to show."""
        is_sure = self.interval is None or self.interval[0] > 0
        is_shown = self.in_100 > 0 and self.difference >= 0.005
        return ceil(round(1 / self.difference, 9)) if is_sure and is_shown else None


@dataclass(frozen=True)
class Option:
    """One arm for one patient. Its name is empty if it is the model's own figure."""

    name: str
    label: str
    # One row, over the months or the card's scores. A treatment's is of the good outcome.
    band: Band
    gain: Gain | None = None
    harms: Sequence[Harm] = ()
    sources: Sequence[str] = ()

    @property
    def values(self) -> Floats:
        values: Floats = self.band.values[0]
        return values

    def likely_range(self, at: int) -> str:
        low, high = self.band.low, self.band.high
        return "" if low is None or high is None else words.likely_range(low[0, at], high[0, at])


def gain_in_words(say: Say, gain: Gain) -> dict[str, str]:
    """The `change` and the number `needed` to treat, for a sentence about a treatment."""
    change = words.difference(gain.in_100)
    if gain.interval:
        change = say("gain.with_range", change=change, ends=gain.interval)
    needed = gain.number_needed_to_treat
    return {"change": change, "needed": say("gain.needed", number=needed) if needed else ""}


def gain_icons(say: Say, code: str, option: Option) -> IconArray:
    """Those who do well either way, and those for whom the treatment makes the difference."""
    assert option.gain
    gain, count = option.gain, abs(option.gain.in_100)
    either_way = words.of_100(min(gain.untreated, gain.treated))
    verdict = "gained" if gain.in_100 >= 0 else "lost"
    return IconArray(
        title=say(f"{code}.title", months=gain.months),
        groups=[
            (either_way, say(f"{code}.either_way")),
            (count, say(f"{code}.{verdict}", option=option.label)),
        ],
        rest=say(f"{code}.neither_way"),
        is_harm=gain.in_100 < 0,
    )


def options_table(
    say: Say, options: Sequence[Option], months: Floats, rows: Sequence[int], moves: bool = False
) -> ResultTable:
    """The first option is the one that the others gain over."""
    control, *treatments = options

    def cells(option: Option, row: int) -> list[Cell | str]:
        if not option.values[row] >= 0:
            return [say("no_figure"), ""]
        gain = Gain(months[row], control.values[row], option.values[row])
        return [Cell(words.percent(gain.treated), option.likely_range(row)), str(gain.in_100)]

    headings = [text for each in treatments for text in (each.label, say("options.gain"))]
    sources = [source for each in treatments for source in each.sources]
    return ResultTable(
        title=say("options.title"),
        name="options",
        place="years",
        columns=[say("years.when"), control.label, *headings],
        rows=[
            Row(
                words.duration(months[row]),
                [words.percent(control.values[row])]
                + [cell for each in treatments for cell in cells(each, row)],
                moves=moves,
            )
            for row in rows
            if control.values[row] >= 0
        ],
        notes=[say("options.sources", sources=sources)] if sources else [],
    )


def harms_tables(say: Say, harms: Sequence[Harm]) -> SideBySide:
    """A table for each study, since one study's control arm says nothing of another's."""
    studies: dict[tuple[str, str, str], list[Harm]] = {}
    for harm in harms:
        studies.setdefault((harm.study, harm.treatment, harm.control), []).append(harm)
    tables = [
        ResultTable(
            columns=[study, words.capital(treatment), words.capital(control)],
            rows=[Row(h.harm, [f"{h.percent:.1f}", f"{h.control_percent:.1f}"]) for h in rows],
        )
        for (study, treatment, control), rows in studies.items()
    ]
    return SideBySide(title=say("harms.title"), name="harms", sections=tables)
