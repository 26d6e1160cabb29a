"""The consultation for any model that gives one curve, with any treatments that apply to it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..models.explanation import Explanation, NetworkPredictor
from ..models.results import NO_ARM, Curves
from ..models.what_if import Frame, FramePredictions
from ..patients.batch import Patients
from . import why, words
from .adviser import WhatIfAdviser
from .answer import Refusal, Summary, WhatIfResult
from .gains import gain_icons, gains_in_words, harms_in_words, options_and_harms
from .options import Option, treatment_options
from .sections import Cell, Chart, ChartLine, IconArray, LineRole, ResultTable, Row, Section
from .sentences import Sentence


class CurveAdviser(WhatIfAdviser):
    @cached_property
    def months(self) -> Floats:
        return np.arange(self.question.survived, self.card.last_month + 1)

    @cached_property
    def at(self) -> int:
        """Where in `months` the headline figure is: the last time, if its own is not ahead."""
        own = np.flatnonzero(self.months[1:] == self.card.headline)
        return int(own[0]) + 1 if len(own) else len(self.months) - 1

    @cached_property
    def rows(self) -> list[int]:
        """Where in `months` each row of the table is."""
        is_usual = np.isin(self.months, self.card.usual_months)
        return [int(row) for row in np.flatnonzero(is_usual & (self.months > self.months[0]))]

    @cached_property
    def curves(self) -> Curves:
        curves = self.model.predict(self.patient, self.months, self.question.survived)
        assert isinstance(curves, Curves)
        return curves

    @cached_property
    def options(self) -> list[Option]:
        own = Option(NO_ARM, self.say("curve.own"), self.curves.arms[NO_ARM])
        return [own, *treatment_options(self.model, self.patient, self.curves, self.at)]

    @property
    def own(self) -> Option:
        return self.options[0]

    @property
    def gainful(self) -> list[Option]:
        return [option for option in self.options if option.gain]

    @cached_property
    def explanation(self) -> Explanation | None:
        if not isinstance(predictor := self.model.predictor, NetworkPredictor):
            return None
        return predictor.explain(self.patient, self.months, self.months[0], self.months[self.at])

    @cached_property
    def reference(self) -> tuple[str, Floats]:
        """The label and observed curve of this patient's group, which may end early."""
        if (cohort := self.card.cohort) is None:
            return "", np.empty(0)
        group = cohort.references[cohort.reference_by.group_of(self.patient)[0]]
        curve = np.array(group.survival[int(self.question.survived) :])
        return group.label, curve / curve[0] if len(curve) and curve[0] else curve[:0]

    def say_of(self, code: str, row: int | None = None, **values: object) -> Sentence:
        """A sentence about one time, in its own wording if the patient has already lived some."""
        row, survived = self.at if row is None else row, self.question.survived
        lived = self.say("lived", months=survived) if survived else ""
        usual = {"months": self.months[row], "chance": self.own.values[row], "lived": lived}
        return self.say(code, **usual | values)

    def headline(self) -> str:
        span = self.own.likely_range(self.at)
        code = "curve.headline_after" if self.question.survived else "curve.headline"
        return self.say_of(code, range=self.say("range", span=span) if span else "")

    def statements(self) -> list[str]:
        said = [
            *self._second_opinion("second_opinion"),
            *gains_in_words(self.say, "gain.sentence", self.options[1:]),
        ]
        if spread := self._spread():
            said.append(self.say("spread.some" if self.entered() else "spread.all", span=spread))
        return said

    def _second_opinion(self, code: str) -> list[str]:
        """Why it gives no figure is said, since the first model may not see that contradiction."""
        other, month = self.assessment.second_opinion, self.months[[self.at]]
        if isinstance(other, Refusal):
            causes = " ".join(filter(None, [other.reason, *other.problems]))
            return [self.say(f"{code}.refused", card=other.card, causes=causes)] if causes else []
        if other is None or other.card.restriction or month[0] > other.card.last_month:
            return []
        curves = other.model.predictor.predict(other.patient, month, self.question.survived)
        option = Option(NO_ARM, other.card.title, curves.arms[NO_ARM])
        if np.isnan(option.values[0]):
            return []
        span, gaps = option.likely_range(0), other.unknown
        return [
            self.say_of(
                f"{code}.figure",
                card=other.card,
                chance=option.values[0],
                range=self.say("range", span=span) if span else "",
                unknown=self.say("unknown_to_it", card=other.card, inputs=gaps) if gaps else "",
            )
        ]

    def _spread(self) -> str | None:
        """Where the figure could lie once the unknown values are in."""
        if self.explanation is None:
            return None
        low, high = self.explanation.low[self.at], self.explanation.high[self.at]
        return words.likely_range(low, high) if words.of_100(low) < words.of_100(high) else None

    def cautions(self) -> list[str]:
        fields, cohort = {field.name: field for field in self.card.inputs}, self.card.cohort
        said = super().cautions()
        for pair in self.explanation.unlikely if self.explanation else ():
            said.append(self.say("unlikely", inputs=[fields[name] for name in pair]))
        if self.model.treatments and self.gainful and self.card.basis == "local":
            said.append(self.say("options.assumed_share"))
        if cohort and self.assessment.has_few_similar:
            similar = int(cohort.similar_patients(self.patient)[0])
            code = {0: "few_similar.none", 1: "few_similar.one"}.get(similar, "few_similar.some")
            respects = [name.replace("_", " ") for name in cohort.similar_by.cuts]
            said.append(self.say(code, similar=similar, cohort=cohort, respects=respects))
        return said

    def small_print(self) -> list[str]:
        codes = ["conditional"] if self.question.survived else []
        if self.model.treatments and not self.gainful:
            codes.append("options.none")
        return [*map(self.say, codes), *self.card.notices]

    def lists_unknown(self) -> bool:
        return self.explanation is None

    def line(self, option: Option, role: LineRole, moves: bool = False) -> ChartLine:
        band = self.curves.arms[option.name]
        ends = [words.as_percent(end[0]) for end in (band.low, band.high) if end is not None]
        low, high = ends if ends and role == "own" else ([], [])
        return ChartLine(option.label, words.as_percent(band.values[0]), role, low, high, moves)

    def lines(self) -> list[ChartLine]:
        lines = [self.line(self.own, "own", moves=True)]
        lines += [self.line(o, "option" if o.gain else "control") for o in self.options[1:]]
        if (network := self.explanation) and self._spread():
            ends = words.as_percent(network.low), words.as_percent(network.high)
            lines.append(ChartLine(self.say("spread.key"), [], "unknowns", *ends))
        group, reference = self.reference
        if len(reference) > 1:
            label = self.say("curve.reference", group=group)
            lines.append(ChartLine(label, words.as_percent(reference), "reference"))
        return lines

    def chart(self) -> Chart:
        in_years = self.card.last_month > 24
        return Chart(
            x_title=self.say("curve.years" if in_years else "curve.months"),
            y_title=self.say("curve.measure"),
            x=(self.months / (12 if in_years else 1)).round(3).tolist(),
            x_step=1 if in_years else 3,
            lines=self.lines(),
        )

    @property
    def pictured(self) -> int:
        """Where in `months` the icon array is."""
        return self.at

    def icon_array(self) -> IconArray:
        return self._icons("people", "gain.people")

    def printed_icon_array(self) -> IconArray:
        return self._icons("handout.people", "handout.gain_people")

    def _icons(self, code: str, gain_code: str) -> IconArray:
        if self.gainful:
            best = max(self.gainful, key=lambda option: option.values[self.at])
            return gain_icons(self.say, gain_code, best)
        count = words.of_100(self.own.values[self.pictured])
        return IconArray(
            title=self.say_of(f"{code}.title", self.pictured),
            groups=[(count, self.say(f"{code}.counted"))],
            rest=self.say(f"{code}.rest"),
        )

    def years_table(self) -> ResultTable:
        own, (group, reference) = self.own, self.reference

        def cells(row: int) -> list[Cell | str]:
            chance, span = own.values[row], own.likely_range(row)
            observed = words.percent(reference[row]) if row < len(reference) else None
            return [
                Cell(words.percent(chance), bar=chance),
                *([span] if span else []),
                *([observed or self.say("years.not_followed")] if group else []),
            ]

        has_range, survived = own.band.low is not None, self.question.survived
        headings = [self.say("years.range") if has_range else "", group]
        return ResultTable(
            title=self.say("years.title_after" if survived else "years.title", survived=survived),
            place="years",
            columns=[self.say("years.when"), own.label, *filter(None, headings)],
            rows=[Row(words.duration(self.months[r]), cells(r), moves=True) for r in self.rows],
        )

    def sections(self) -> list[Section]:
        sections: list[Section] = [self.years_table()]
        if self.explanation:
            sections.append(why.most_useful(self.say, self.card, self.explanation))
        if self.gainful:
            sections += options_and_harms(self.say, self.options[1:], self.months, self.rows)
        return sections

    def slow_sections(self) -> list[Section]:
        found = why.effects(self.assessment, self.months[self.at], self.own.values[self.at])
        sections = why.effect_bars(self.say_of, self.assessment, found, self.not_counted())
        if self.explanation:
            chance = float(self.own.values[self.at])
            sections.append(why.network(self.say_of, self.card, self.explanation, chance))
        return sections

    def plain(self) -> list[str]:
        span, spread = self.own.likely_range(self.at), self._spread()
        others = [self.say_of("handout.other_time", row) for row in self.rows if row != self.at]
        return [
            self.say_of("handout.lead"),
            self.say("handout.source_and_range" if span else "handout.source", span=span),
            *([self.say("handout.spread", span=spread)] if spread else []),
            *([self.say("handout.other_times", others=others)] if others else []),
        ]

    def figures(self) -> dict[str, str]:
        def figure(option: Option, row: int) -> str:
            percent, span = words.percent(option.values[row]), option.likely_range(row)
            return f"{percent} ({span})" if span else percent

        return {
            self.say_of("figure.option" if each.name else "figure.own", row, option=each.label): (
                figure(each, row)
            )
            for each in self.options
            for row in self.rows
            if each.values[row] >= 0
        }

    def summary(self) -> Summary:
        survived, harms = self.question.survived, harms_in_words(self.say, self.gainful)
        sources = [source for option in self.gainful for source in option.sources]
        sources += [harm.citation for option in self.gainful for harm in option.harms]
        return Summary(
            heading=self.say("handout.heading"),
            plain=[
                *self.plain(),
                *gains_in_words(self.say, "handout.gain", self.options[1:]),
                *harms,
                *self._second_opinion("handout.second_opinion"),
            ],
            icon_arrays=[self.printed_icon_array()],
            chart=self.chart(),
            figures=self.figures(),
            also_entered={self.say("already_lived"): words.duration(survived)} if survived else {},
            statements=[*harms, self.say("options.sources", sources=sources)] if sources else [],
        )

    def not_counted(self) -> Collection[str]:
        nodes = self.explanation.nodes if self.explanation else []
        return {node.name for node in nodes if not node.matters}

    def if_changed(self, patients: Patients) -> FramePredictions:
        curves = self.model.predict(patients, self.months, self.question.survived, interval=False)
        return FramePredictions(
            np.stack([curves.arms[each.name].values for each in self.options], axis=1)
        )

    def describe_change(self, frame: Frame, changes: Sequence[str]) -> WhatIfResult:
        curve = frame.curves[0].tolist()
        # From the rounded figures, so that the numbers on the page add up.
        own, changed = words.of_100(self.own.values[self.at]), words.of_100(curve[self.at])
        sentence = self.say_of(
            "what_if.sentence",
            changes=changes,
            chance=curve[self.at],
            difference=changed - own,
            gains=self.changed_gains(frame),
        )
        return self.change(sentence, curve, [words.percent(curve[row]) for row in self.rows])

    def changed_gains(self, frame: Frame) -> str:
        said = ""
        for option, curve in zip(self.options, frame.curves, strict=False):
            if gain := option.gain:
                changed = replace(gain, untreated=frame.curves[1, self.at], treated=curve[self.at])
                code = "what_if.gain" if changed.treated >= 0 else "what_if.no_gain"
                said += self.say(code, option=option.label, gain=gain, changed=changed)
        return said

    def change(self, sentence: Sentence, curve: list[float], cells: list[str]) -> WhatIfResult:
        change = WhatIfResult(sentence, curves=[words.as_percent(curve)], cells=cells)
        if self.gainful:
            return change
        own, changed = (words.of_100(each[self.pictured]) for each in (self.own.values, curve))
        difference = self.say("what_if.people", difference=changed - own)
        return replace(change, counts=(own, changed), difference=difference)
