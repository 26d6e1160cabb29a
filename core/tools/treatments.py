"""A tool's treatment effects and their harms, from `evidence/effects.csv` and `harms.csv`."""

import operator
import re
from collections.abc import Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import compress, product
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..arrays import Flags
from ..data_files import fault_in
from ..models.card import Card, Event
from ..models.treatment import Harm, TreatmentEffect, Treatments
from ..patients.batch import Patients, count, meets
from ..patients.inputs import Input
from ..patients.spelling import key
from .evidence import Cited, citations, evidence_file, numbered_evidence, read_evidence
from .tool import find_tool

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TEST = re.compile(r"\s*(\w+)\s*(?:(=)\s*(\S.*?)|([<>]=?)\s*(-?\d+\.?\d*))\s*")
# As the end of a result column's name.
_Name = Annotated[str, AfterValidator(key)]
# An input's name, a sign, and the values or the limit.
_Test = tuple[str, str, str]


class EffectRow(Cited):
    option: _Name
    label: str
    against: _Name
    against_label: str
    event: Annotated[Event, BeforeValidator(str.lower)]
    # Without any, every model of this event.
    models: Annotated[
        list[str], BeforeValidator(lambda cell: re.findall(r"[^\s,;]+", cell.lower()))
    ] = []
    # Such as "stage=II|III; age<70".
    when: str = ""
    from_month: float = Field(0, ge=0)
    to_month: float
    hazard_ratio: float
    low: float
    high: float
    share_treated: float = Field(ge=0, le=1)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not 0 < self.low <= self.hazard_ratio <= self.high < np.inf:
            raise ValueError("hazard_ratio must lie from low to high, and all three above 0")
        if not self.to_month > self.from_month:
            raise ValueError("to_month must be after from_month")
        if self.when and not all(map(_TEST.fullmatch, self.when.split(";"))):
            raise ValueError('when must be like "stage=II|III; age<70"')
        return self

    @property
    def tests(self) -> list[_Test]:
        found = filter(None, map(_TEST.fullmatch, self.when.split(";")))
        return [(test[1].lower(), test[2] or test[4], test[3] or test[5]) for test in found]

    def is_for(self, card: Card) -> bool:
        """A recalibrated model has the options of the one that it came from."""
        name = card.recalibration.origin.name if card.recalibration else card.name
        return card.event == self.event and (not self.models or name in self.models)


class HarmRow(Cited):
    option: _Name
    study: str
    treatment: str
    control: str
    harm: str
    percent: float = Field(ge=0, le=100)
    control_percent: float = Field(ge=0, le=100)


def read_harms(tool: str) -> list[Harm]:
    if not evidence_file(tool, "harms").exists():
        return []
    sources = citations(tool)
    return [
        Harm(**row.model_dump(exclude={"source"}), citation=sources[row.source].citation)
        for row in read_evidence(tool, "harms", HarmRow)
    ]


def treatments_for(card: Card) -> Treatments | None:
    """The options of a model with one curve, if its tool has any for it."""
    path = evidence_file(card.tool, "effects")
    if card.outcomes or not path.exists():
        return None
    rows, harms, sources = [], read_harms(card.tool), citations(card.tool)
    is_local = card.name not in find_tool(card.tool).shipped
    for number, row in numbered_evidence(card.tool, "effects", EffectRow).items():
        if unknown := set(row.models) - set(find_tool(card.tool).shipped):
            raise fault_in(path, f"row {number}: models: there is no model {min(unknown)}")
        if row.option not in {harm.option for harm in harms}:
            raise fault_in(path, f"row {number}: option: {row.option} has no row in harms.csv")
        if not row.is_for(card):
            continue
        fault = _fault_in_tests(row.tests, card.inputs)
        # A site's model may lack an input or a value, and then does without the option.
        if fault and not is_local:
            raise fault_in(path, f"row {number}: when: {card.name} {fault}")
        if not fault:
            rows.append(row)
    effects = [
        TreatmentEffect(
            row.option,
            row.against,
            partial(_passes, row.tests, card.inputs),
            row.from_month,
            row.to_month,
            (row.hazard_ratio, row.low, row.high),
            row.share_treated,
            sources[row.source].citation,
        )
        for row in rows
    ]
    if not rows:
        return None
    treatments = Treatments(_labels(card, rows), effects, harms)
    patients = _each_kind_of_patient(rows, card.inputs)
    for applying in np.unique([effect.applies(patients) for effect in effects], axis=1).T:
        if fault := _fault_among(list(compress(rows, applying)), 0 if is_local else card.headline):
            raise fault_in(path, f"for some patients of {card.name}, {fault}")
    return treatments


def _each_kind_of_patient(rows: Sequence[EffectRow], inputs: Sequence[Input]) -> Patients:
    """Every combination of the values that the rows tell apart."""
    fields = {field.name: field for field in inputs}
    values: dict[str, set[float]] = {inputs[0].name: {0.0}}
    for name, _, written in (test for row in rows for test in row.tests):
        field, told_apart = fields[name], values.setdefault(name, set())
        if field.kind == "choice":
            told_apart.update(range(len(field.choices)))
        else:
            told_apart.update(float(written) + hair for hair in (-1e-6, 0, 1e-6))
    combinations = np.array(list(product(*values.values())), dtype=float)
    return dict(zip(values, combinations.T, strict=True))


def _fault_among(rows: Sequence[EffectRow], headline: float) -> str | None:
    """In the rows that apply to one patient."""
    ends: dict[str, float] = {}
    shares: dict[str, EffectRow] = {}
    for row in sorted(rows, key=lambda row: row.from_month):
        if row.from_month != ends.get(row.option, 0):
            return f"the periods of {row.option} overlap or leave a gap at month {row.from_month:g}"
        if shares.setdefault(row.option, row).share_treated != row.share_treated:
            return f"the periods of {row.option} differ in share_treated"
        ends[row.option] = row.to_month
    if short := [option for option, end in ends.items() if end < headline]:
        return f"{short[0]} ends before month {headline:g}, which is the time of the headline"
    for against in {row.against for row in rows}:
        whole = shares[against].share_treated if against in shares else 1
        if sum(r.share_treated for r in shares.values() if r.against == against) > whole + 1e-9:
            return f"the shares of the options against {against} add up to more than {whole:g}"
    return None


def _labels(card: Card, rows: Sequence[EffectRow]) -> dict[str, str]:
    """The control first, and each option after those that it is measured against."""
    labels = {row.against: row.against_label for row in rows} | {r.option: r.label for r in rows}
    against = {r.option: [e.against for e in rows if e.option == r.option] for r in rows}
    fault = f"for {card.name}, every option must lead back, through against, to one control"
    if len(labels) != len(against) + 1:
        raise fault_in(evidence_file(card.tool, "effects"), fault)
    try:
        return {name: labels[name] for name in TopologicalSorter(against).static_order()}
    except CycleError:
        raise fault_in(evidence_file(card.tool, "effects"), fault) from None


def _values(written: str) -> list[str]:
    return [value.strip() for value in written.split("|")]


def _fault_in_tests(tests: Sequence[_Test], inputs: Sequence[Input]) -> str | None:
    fields = {field.name: field for field in inputs}
    for name, sign, written in tests:
        field = fields.get(name)
        if field is None or (field.kind == "choice") != (sign == "="):
            return f"has no {'choice' if sign == '=' else 'number'} called {name}"
        offered = [choice.value for choice in field.choices] if field.kind == "choice" else []
        if offered and (lacking := [value for value in _values(written) if value not in offered]):
            return f"has no {name} {lacking[0]}"
    return None


def _passes(tests: Sequence[_Test], inputs: Sequence[Input], patients: Patients) -> Flags:
    """An unknown value passes no test."""
    passes = np.ones(count(patients), dtype=bool)
    for name, sign, written in tests:
        if sign == "=":
            passes &= meets({name: [*_values(written)]}, inputs, patients)
        else:
            passes &= _COMPARISONS[sign](patients[name], float(written))
    return passes
