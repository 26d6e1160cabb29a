"""Whom no colorectal model may give a figure, whenever it was made."""

from ....models.card import Card, Exclusion
from ...rules import Rules, with_rules
from .inputs import HISTOLOGY, RESECTED

_NOT_OPERATED = Exclusion(
    when={"stage": ["I", "II", "III"], RESECTED.name: ["no"]},
    reason="In stages I to III most patients behind this model had surgery, so its figure would "
    "be too hopeful for one who has none.",
)
_RARE_HISTOLOGY = Exclusion(
    when={HISTOLOGY.name: ["signet ring", "undifferentiated"]},
    reason="The Swedish and US cohorts had no tumours of this histology, which do worse in the "
    "São Paulo registry.",
    better_model="sao-paulo",
)


class ColorectalRules(Rules):
    def guard(self, card: Card) -> Card:
        if not (card.counts(RESECTED.name) or card.counts("surgery")) and card.counts("stage"):
            # A stored card may ask about surgery in stage IV only.
            inputs = [RESECTED if field.name == RESECTED.name else field for field in card.inputs]
            card = with_rules(
                card.model_copy(update={"inputs": inputs}), [RESECTED], [_NOT_OPERATED]
            )
        return card if card.counts(HISTOLOGY.name) else with_rules(card, [], [_RARE_HISTOLOGY])
