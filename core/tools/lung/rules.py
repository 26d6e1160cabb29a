"""Whom a lung model may give no figure, whenever it was made."""

from ...models.card import Card, Exclusion
from ...patients.batch import Patients
from ...patients.checking import Remark
from ..rules import Rules, with_rules
from .inputs import ECOG, SURGERY
from .staging import impossible_staging

_NOT_OPERATED = Exclusion(
    when={SURGERY.name: ["no"]},
    reason="Every patient behind this model had surgery, so its figure would be too hopeful for "
    "one who has none.",
)
_UNFIT = Exclusion(
    when={ECOG.name: ["3", "4"]},
    reason="The patients behind this model were fit for surgery, and hardly any had ECOG 3 or 4, "
    "so its figure would be too hopeful.",
)


class LungRules(Rules):
    def guard(self, card: Card) -> Card:
        # `resected`, and whatever was made from it, is known by its refusal of stage IV.
        if not any(rule.when == {"stage": ["IV"]} for rule in card.exclusions):
            return card
        return with_rules(card, [SURGERY, ECOG], [_NOT_OPERATED, _UNFIT])

    def contradictions(self, card: Card, patients: Patients) -> list[Remark]:
        return impossible_staging(card.inputs, patients)
