"""A tool's models, and one model with what can be done with it."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import pandas as pd

from ..consultation import words
from ..errors import InputError
from ..models.card import Card
from ..models.model import Arrays, Model
from ..patients.inputs import ChoiceInput, Input
from ..patients.spelling import quoted
from ..reports.about import about_page
from ..reports.validation import tables
from ..tools.tool import all_tools
from ..workflows import versions
from ..workflows.catalogue import assemble_model, catalogue
from ..workflows.exchange import export_model
from ..workflows.keywords import checked, naming_keywords
from ..workflows.networks import network_of
from ..workflows.user import system_user
from .view import Printable, View

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork


@dataclass
class Unsaved:
    """What the store must be told of a new model, so as never to test it on its own patients."""

    # None if they had no identifiers.
    patient_ids: list[str] | None
    made_from: str | None = None


class NotebookModel(Printable, Model):
    """Pass it as `model` to `predict`, `reading`, `validate` or `recalibrate`."""

    unsaved: Unsaved | None = None

    @classmethod
    def new(cls, card: Card, arrays: Arrays, unsaved: Unsaved) -> Self:
        model = cls(**vars(assemble_model(card, arrays)))
        model.unsaved = unsaved
        return model

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def inputs(self) -> pd.DataFrame:
        """What the model reads, by column name."""
        return pd.DataFrame(map(_input_row, self.card.inputs)).set_index("input")

    def network(
        self, at: float | None = None, outcome: str | None = None
    ) -> "DiscreteBayesianNetwork":
        """The model's Bayesian network in pgmpy. Raises `InputError` if it has none.

        A survival network's last node is being alive `at` a month, by default the model's
        headline time. A model of scores has a network for each `outcome`.
        """
        return network_of(self, checked("at", at, float | None), outcome).to_pgmpy()

    def save(self) -> None:
        """Keep a new model in the site's database, without activating it."""
        if not self.unsaved:
            raise InputError(f"model: {self.name} is already saved.")
        ids, origin = self.unsaved.patient_ids, self.unsaved.made_from
        versions.keep_model(self.card, self.arrays, system_user("Python"), ids, origin)
        self.unsaved = None

    def activate(self) -> None:
        """Make a saved model the tool's default, on its page and everywhere else."""
        if self.unsaved:
            raise InputError(f"model: {self.name} is not saved yet. Call its save() first.")
        versions.activate(self.card.tool, self.name, system_user("Python"))

    def export(self) -> bytes:
        """The zip that `oncurve models import` takes. It holds no patient rows."""
        return export_model(self)

    def report(self) -> str:
        """A web page about the model, with charts, that needs no network."""
        return about_page(self.card)

    def _view(self) -> View:
        card = self.card
        paragraphs = [words.provenance(card), f"For: {card.audience}", card.method]
        if self.unsaved:
            paragraphs.append("It is not saved. Its save() keeps it in this site's database.")
        shown = {
            "Inputs": [_input_row(field) for field in card.inputs],
            **measured(card),
            "Limits": [{"Limit": limit} for limit in (*card.notices, *card.limits)],
            "Sources": [{"Source": source.citation} for source in card.sources],
        }
        return View(card.title, restriction(card), paragraphs, shown)


class ModelList(Printable):
    """Several models. Loop over them, or pick one by its name, as in `models["resected"]`."""

    def __init__(self, states: dict[NotebookModel, str]) -> None:
        self._states = states

    def __iter__(self) -> Iterator[NotebookModel]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, name: str) -> NotebookModel:
        found = [model for model in self if model.name == name]
        if not found:
            names = ", ".join(model.name for model in self)
            raise InputError(f"model: {quoted(str(name))} is not one of {names}.")
        if len(found) > 1:
            raise InputError(f"tool: several tools have a model called {name}. Name the tool.")
        return found[0]

    @property
    def table(self) -> pd.DataFrame:
        """Each one's `tool`, `name`, `basis`, `state` (active or waiting) and `title`."""
        return pd.DataFrame(
            [(m.card.tool, m.name, m.card.basis, self._states[m], m.card.title) for m in self],
            columns=["tool", "name", "basis", "state", "title"],
        )

    def _view(self) -> View:
        return View("Oncurve's models", tables={"Active first": self.table.to_dict("records")})


@naming_keywords
def models(tool: str | None = None) -> ModelList:
    """The shipped and saved models of one `tool` or of all, each tool's active one first.

    A saved model that cannot be loaded is left out, with a warning.
    """
    states: dict[NotebookModel, str] = {}
    for found in map(catalogue, all_tools() if tool is None else [checked("tool", tool, str)]):
        usable, errors = found.usable(candidates=True)
        states |= {NotebookModel(**vars(model)): found.state(model.card.name) for model in usable}
        for error in errors:
            warnings.warn(error, stacklevel=3)
    return ModelList(states)


def restriction(card: Card) -> list[str]:
    """What must stand beside every figure of this model."""
    return [f"{card.restriction}."] if card.restriction else []


def measured(card: Card) -> dict[str, Sequence[dict[str, str]]]:
    """A table for each validation that the card records."""
    found = {
        f"{test.title}: {test.patients:,} patients, at {test.horizon_months:g} months": (
            tables.measures({"": test})
        )
        for test in card.validation
    }
    return {**found, "Held-out patients": tables.scores(card, {"": card.score_validation})}


def _input_row(field: Input) -> dict[str, str]:
    if isinstance(field, ChoiceInput):
        values = ", ".join(choice.value for choice in field.choices)
    else:
        values = f"{field.minimum:g} to {field.describe(field.maximum)}"
    unknown = "yes" if field.optional else "no"
    return {"input": field.name, "label": field.label, "may_be_unknown": unknown, "values": values}
