"""Whom a lung model may give no figure, whenever it was made."""

import numpy as np

from ....models.card import Card
from ....patients.batch import Patients, meets
from ....patients.checking import Remark
from ....patients.inputs import ChoiceInput, Condition, choices_in
from ....survival import published_cox
from ...rules import Rules, with_rules
from .inputs import ECOG, M_STAGE, SHARED, STAGE, SURGERY
from .staging import impossible_staging

_NOT_OPERATED, _UNFIT, _METASTATIC = map(SHARED.exclusion, ("not-operated", "unfit", "metastatic"))
_FEWEST_UNFIT = 30
_NINTH_EDITION_ONLY: Condition = {"stage": ["II"], "t_stage": ["T1", None], "n_stage": ["N2"]}


def _is_from_resected(card: Card) -> bool:
    """`resected`, and whatever was made from it, is known by its refusal of stage IV."""
    refuses = any(rule.when == {"stage": ["IV"]} for rule in card.exclusions)
    return refuses and card.kind != published_cox.KIND


def _unfit_patients(card: Card) -> float:
    """How many of the cohort had ECOG 3 or 4."""
    field = next((field for field in card.inputs if field.name == ECOG.name), None)
    if not (card.cohort and isinstance(field, ChoiceInput) and card.counts(ECOG.name)):
        return 0
    spread = card.cohort.spreads[-1][ECOG.name]
    is_unfit = np.isin(field.spelled(np.array(spread.values)).astype(str), ["3", "4"])
    return float(card.cohort.patients * (is_unfit @ spread.shares))


class LungRules(Rules):
    def guard(self, card: Card) -> Card:
        if card.kind == published_cox.KIND:
            # Its stages do not show that its patients had surgery. Its file says whom it is for.
            return card
        stages = choices_in(card.inputs).get(STAGE.name)
        if not _is_from_resected(card):
            # A site's model with a pathological stage, and nobody in stage IV, is of the operated.
            if not stages or not set(stages) <= {"I", "II", "III"}:
                return card
            card = with_rules(card, [M_STAGE], [_METASTATIC])
        if not card.counts(SURGERY.name):
            card = with_rules(card, [SURGERY], [_NOT_OPERATED])
        has_unfit = not _is_from_resected(card) and _unfit_patients(card) >= _FEWEST_UNFIT
        return card if has_unfit else with_rules(card, [ECOG], [_UNFIT])

    def complete(self, card: Card, patients: Patients) -> tuple[Patients, list[Remark]]:
        if not _is_from_resected(card) or not {"t_stage", "n_stage"} <= patients.keys():
            return patients, []
        restaged = meets(_NINTH_EDITION_ONLY, card.inputs, patients)
        stage = np.where(restaged, patients["stage"] + 1, patients["stage"])
        return patients | {"stage": stage}, Remark.on("stage", restaged, SHARED.say("restaged"))

    def contradictions(self, card: Card, patients: Patients) -> list[Remark]:
        return impossible_staging(card.inputs, patients)
