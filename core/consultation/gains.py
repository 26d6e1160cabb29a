"""What each treatment gains and what it costs, in sentences, icons and tables."""

from collections.abc import Sequence
from dataclasses import replace

from ..arrays import Floats
from ..models.treatment import Harm
from . import words
from .options import Gain, Option
from .sections import Cell, IconArray, ResultTable, Row, Section, SideBySide
from .sentences import Say


def gain_in_words(say: Say, gain: Gain) -> dict[str, str]:
    """The `change` and the number `needed` to treat, for a sentence about a treatment."""
    change = words.difference(gain.in_100)
    if gain.interval:
        low, high = (words.whole(100 * end) for end in gain.interval)
        change = say("gain.range" if low >= 0 else "gain.loss", change=change, low=low, high=high)
    needed = gain.number_needed_to_treat
    return {"change": change, "needed": say("gain.needed", number=needed) if needed else ""}


def gains_in_words(say: Say, code: str, options: Sequence[Option]) -> list[str]:
    """Here and below, the first option is the one that the others gain over."""
    return [
        say(
            code,
            option=option.label,
            control=options[0].label,
            gain=option.gain,
            **gain_in_words(say, option.gain),
        )
        for option in options
        if option.gain
    ]


def harms_in_words(say: Say, treatments: Sequence[Option]) -> list[str]:
    return [
        say(
            "harms.sentence",
            option=each.label,
            harms=[say("harms.one", harm=h) for h in each.harms],
        )
        for each in treatments
    ]


def options_and_harms(
    say: Say, options: Sequence[Option], months: Floats, rows: Sequence[int]
) -> list[Section]:
    harms = [harm for option in options for harm in option.harms]
    cited = say("harms.sources", sources=[harm.citation for harm in harms])
    tables = replace(harms_tables(say, harms), place="years", notes=[cited])
    return [options_table(say, options, months, rows), tables]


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
    control, *treatments = options

    def cells(option: Option, row: int) -> list[Cell | str]:
        if not option.values[row] >= 0:
            return [say("no_figure")]
        gain = Gain(months[row], control.values[row], option.values[row])
        figure = Cell(words.percent(gain.treated), option.likely_range(row))
        return [figure, str(gain.in_100)] if has_room_for_gains else [figure]

    has_room_for_gains = len(treatments) == 1
    headings = [each.label for each in treatments]
    headings += [say("options.gain")] if has_room_for_gains else []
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
