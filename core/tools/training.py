"""What every tool's `paper/training.py` is given and returns.

That module defines `train(request) -> Trained`. `paper/intake.py`, which needs no fitting
library, defines `prepare_training_data(request) -> Account`: what training makes of the file.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..models.card import Card, Recipe
from ..models.model import Arrays
from ..patients.inputs import Input
from ..patients.table import Table
from ..survival.follow_up import Coding
from ..survival.intake import Account, ColumnChoices, Intake, prepare_training_data

THIS_SITE = "this site's patients"
NO_ERA = "years of treatment not stated"


@dataclass(frozen=True)
class Request:
    tool: str
    name: str
    table: Table
    data_sha256: str = ""
    coding: Coding = field(default_factory=Coding)
    columns: ColumnChoices = field(default_factory=ColumnChoices)
    # The columns to predict, for a tool that learns scores.
    scores: tuple[str, ...] = ()
    # Completes "among ..." in the result's sentence.
    population: str = THIS_SITE
    # When they were treated. Printouts give it.
    era: str = ""
    is_simulated: bool = False
    seed: int = 0
    cores: int = -1
    # Where a long study may keep finished scores, so that it can resume.
    progress_folder: Path | None = None
    # The values of the tool's own `training_options`.
    options: Mapping[str, Any] = field(default_factory=dict)

    def prepare_training_data(self, known: Sequence[Input]) -> Intake:
        return prepare_training_data(self.table, known, self.coding, self.columns)

    def recipe(self) -> Recipe:
        return Recipe(
            command=f"oncurve train {self.tool} FILE --name {self.name}",
            data_sha256={"FILE": self.data_sha256},
            seed=self.seed,
            settings=vars(self.coding) | vars(self.columns) | dict(self.options),
        )


@dataclass(frozen=True)
class Trained:
    card: Card
    arrays: Arrays
    intake: Account
