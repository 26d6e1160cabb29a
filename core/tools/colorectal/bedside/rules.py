"""Whom no colorectal model may give a figure, whenever it was made."""

from ....models.card import Card
from ...rules import Rules, with_rules
from .inputs import HISTOLOGY, RESECTED, SHARED

_NOT_OPERATED, _RARE_HISTOLOGY = map(SHARED.exclusion, ("not-operated", "rare-histology"))


class ColorectalRules(Rules):
    def guard(self, card: Card) -> Card:
        if not (card.counts(RESECTED.name) or card.counts("surgery")) and card.counts("stage"):
            # A stored card may ask about surgery in stage IV only.
            inputs = [RESECTED if field.name == RESECTED.name else field for field in card.inputs]
            card = with_rules(
                card.model_copy(update={"inputs": inputs}), [RESECTED], [_NOT_OPERATED]
            )
        return card if card.counts(HISTOLOGY.name) else with_rules(card, [], [_RARE_HISTOLOGY])
