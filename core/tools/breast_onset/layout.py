"""Files of women without breast cancer, in whom death competes with its onset."""

import numpy as np

from ...models.card import Card
from ...models.model import Model
from ...patients.common import SEX
from ...patients.inputs import YES_OR_NO, ChoiceInput
from ...patients.table import Column, Table
from ...patients.targets import Target
from ...survival.follow_up import COMPETING
from ..layout import Layout
from .bedside.gail_codes import without_gail_codes
from .bedside.icare import Icare
from .bedside.inputs import HYPERPLASIA, RELATIVES
from .paper.simulator import OLDEST, draw_women

_DIED_FIRST = ChoiceInput(
    name=COMPETING,
    label="Died without breast cancer",
    help="Only if the outcome column does not say so itself.",
    optional=True,
    choices=YES_OR_NO,
)
_SEX = SEX.model_copy(
    update={"optional": True, "help": "Only if the file has men, who get no figure."}
)


class OnsetLayout(Layout):
    rows = "One row for each woman, as she was when follow-up began."
    event, censored, competing = "Breast cancer", "Neither", "Died first"
    event_is_death = False
    example_size = 6_000
    start_dates = ("start_date", "baseline_date")
    start_label = "Date of this assessment"

    def targets(self, card: Card) -> list[Target]:
        return [*super().targets(card), _SEX, _DIED_FIRST]

    def excluding_answers(self, card: Card) -> dict[str, list[str]]:
        own = {SEX.name: ["male"], RELATIVES.name: [], HYPERPLASIA.name: ["yes"]}
        return super().excluding_answers(card) | own

    def decoded(self, card: Card, table: Table) -> Table:
        return without_gail_codes(table)

    def simulate(
        self, model: Model, default: Model, size: int, rng: np.random.Generator
    ) -> dict[str, Column]:
        assert isinstance(default.predictor, Icare)
        women = draw_women(default.predictor, size, rng)
        women["age"], women["height_cm"] = (
            women["age"].clip(max=OLDEST - 1),
            women["height_cm"] // 1,
        )
        ahead = women["menopause_age"] > women["age"]
        women["menopause_age"][ahead], women["hormone_therapy"][ahead] = np.nan, 0
        women["relatives"], women["biopsies"] = (
            women["family_history"],
            women["benign_breast_disease"],
        )
        women["race"] = np.zeros(size)
        asked = {field.name for field in model.card.inputs}
        columns = {name: values for name, values in women.items() if name in asked}
        for field in default.card.inputs:
            if isinstance(field, ChoiceInput) and field.name in columns:
                columns[field.name] = field.spelled(columns[field.name])
        return columns

    def competing_months(
        self, default: Model, columns: dict[str, Column], rng: np.random.Generator
    ) -> Column:
        """By the death rates that iCARE-Lit uses."""
        hazard = np.append(0, np.cumsum(default.arrays["mortality"]))
        years, age = np.arange(len(hazard)), columns["age"]
        reached = np.interp(age, years, hazard) + rng.exponential(size=len(age))
        months: Column = 12 * (np.interp(reached, hazard, years, right=np.inf) - age)
        return months


LAYOUT = OnsetLayout()
