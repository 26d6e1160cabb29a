"""One result as it stands on screen, with its values and any what-if, as plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from html.parser import HTMLParser

import numpy as np

from ..consultation import words
from ..models.card import BASIS_WORDS, Card
from ..patients.inputs import ChoiceInput, Input, NumberInput
from ..tools.tool import find_tool
from ..workflows.catalogue import load_model
from .controls import Payload
from .summary import Change, Summary

_MEANINGS = {
    "association": "This link was seen in groups of people. It does not prove that making the "
    "change would have this effect.",
    "a different patient": "This describes other people, and not the effect of changing something.",
}


@dataclass(frozen=True)
class Paragraph:
    text: str
    classes: list[str]

    @property
    def is_lead(self) -> bool:
        return "oc-sentence" in self.classes

    @property
    def is_warning(self) -> bool:
        return "oc-note" in self.classes

    @property
    def is_small(self) -> bool:
        return "oc-small" in self.classes


@dataclass(frozen=True)
class Snapshot:
    summary: Summary
    # The panel's own sentences, so that no caution on the screen can be missing on paper.
    said: list[Paragraph]
    inputs: dict[str, str]
    change: Change | None
    # The title of the model that stands beside this one, and the values that only it takes.
    other_title: str
    other_inputs: dict[str, str]
    # Those of its warnings that stand above the panel, and are about the form.
    form_warnings: Sequence[str] = ()

    @property
    def card(self) -> Card:
        return self.summary.card

    @property
    def tool_title(self) -> str:
        return find_tool(self.card.tool).title

    @property
    def warnings(self) -> list[str]:
        return [paragraph.text for paragraph in self.said if paragraph.is_warning]

    @property
    def small_print(self) -> str:
        """Without what is unknown, which has a place of its own."""
        text = " ".join(paragraph.text for paragraph in self.said if paragraph.is_small)
        return text.replace(self.unknown, "").strip()

    @property
    def what_if_warnings(self) -> str:
        """All that must go with the what-if, wherever it is written down."""
        if (change := self.change) is None or not change.curves:
            return ""
        meanings = [text for kind, text in _MEANINGS.items() if kind in change.evidence]
        notes = [note for note in change.notes if note not in change.caution]
        return " ".join([change.caution, *(notes or meanings)]).strip()

    @property
    def entered(self) -> str:
        own, other = _listed(self.inputs) or "Nothing", _listed(self.other_inputs)
        return f"{own}. Only for “{self.other_title}”: {other}" if other else own

    @property
    def unknown(self) -> str:
        labels = [words.in_sentence(field.label) for field in self.summary.unknown]
        return f"Unknown, so {self.card.unknown_rule}: {words.listed(labels)}." if labels else ""

    @property
    def origin(self) -> dict[str, str]:
        card = self.card
        count = f" ({card.cohort.patients:,})" if card.cohort else ""
        return {
            "Based on": card.population + count,
            "Treatment era": card.era,
            "What is counted": words.in_sentence(card.endpoint),
            "Time is counted from": card.time_origin,
            "Model": f"{card.title} ({card.name}), version {card.version}, "
            + BASIS_WORDS[card.basis],
        }


def snapshot_of(panel: Payload, typed: Mapping[str, str], warnings: Sequence[str] = ()) -> Snapshot:
    """`warnings` are those that the page shows above the panel."""
    summary: Summary = panel["summary"]()
    card = summary.card
    inputs = {
        field.label: _as_entered(field, value, summary, typed)
        for field in card.inputs
        if not np.isnan(value := float(summary.patient[field.name][0]))
    }
    # Most parts are tables, which need not be read.
    below = [
        html for name, html in panel["parts"].items() if name != "answer" and "oc-note" in html
    ]
    said = [
        *_paragraphs(summary.answer or panel["parts"]["answer"]),
        *(paragraph for paragraph in _paragraphs("".join(below)) if paragraph.is_warning),
        *(Paragraph(text, ["oc-note"]) for text in warnings),
    ]
    change = panel["change"]() if "change" in panel else None
    other = load_model(card.tool, card.counterpart).card if card.counterpart else card
    own = {field.name for field in card.inputs}
    other_inputs = {
        field.label: text
        for field in other.inputs
        if field.name not in own and (text := _as_typed(field, typed))
    }
    inputs |= summary.also_entered
    return Snapshot(summary, said, inputs, change, other.title, other_inputs, warnings)


def note_text(snapshot: Snapshot, today: date) -> str:
    """A few lines for the patient's record."""
    change, said = snapshot.change, [each.text for each in snapshot.said]
    lines = [
        f"{snapshot.tool_title}, estimated with Oncurve on {words.day(today)}.",
        f"Entered: {snapshot.entered}.",
        *said,
        "" if any("Unknown, so" in text for text in said) else snapshot.unknown,
        f"What if: {words.in_sentence(change.sentence)} {snapshot.what_if_warnings}"
        if change
        else "",
        words.provenance(snapshot.card),
    ]
    return "\n".join(line.strip() for line in lines if line)


def _listed(inputs: Mapping[str, str]) -> str:
    denied = [words.in_sentence(label) for label, value in inputs.items() if value == "No"]
    others = {label: value for label, value in inputs.items() if value != "No"}
    return words.pairs(others | ({"No to": " / ".join(denied)} if denied else {}))


def _as_typed(field: Input, typed: Mapping[str, str]) -> str:
    text = typed.get(field.name, "").strip()
    if isinstance(field, ChoiceInput):
        return next((choice.label for choice in field.choices if choice.value == text), "")
    return _in_other_unit(field, typed) or _with_unit(text, field.unit)


def _in_other_unit(field: NumberInput, typed: Mapping[str, str]) -> str:
    written = (_with_unit(typed.get(u.column, "").strip(), u.name) for u in field.other_units)
    return next(filter(None, written), "")


def _with_unit(text: str, unit: str) -> str:
    return f"{text} {unit}".strip() if text[-1:].isdigit() else text


def _as_entered(field: Input, value: float, summary: Summary, typed: Mapping[str, str]) -> str:
    if field.name in summary.labels:
        return summary.labels[field.name](value)
    read = field.describe(value)
    if isinstance(field, NumberInput):
        if written := _in_other_unit(field, typed):
            return f"{written} ({read})"
        # "<0.1" is not 0.1.
        if (text := typed.get(field.name, "").strip())[:1] in tuple("<>≤≥"):
            return text[0] + read
    return read


def _paragraphs(html: str) -> list[Paragraph]:
    reader = _Paragraphs()
    reader.feed(html)
    return reader.found


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Paragraph] = []
        self._text: list[str] = []
        self._classes: dict[str, list[str]] = {"p": [], "div": []}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._classes:
            self._classes[tag], self._text = (dict(attrs).get("class") or "").split(), []

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag == "p" and (text := " ".join("".join(self._text).split())):
            self.found.append(Paragraph(text, self._classes["p"] + self._classes["div"]))
        elif tag == "div":
            self._classes["div"] = []
