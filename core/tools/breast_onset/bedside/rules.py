"""What holds for a woman under every breast onset model, whenever it was made."""

import numpy as np

from ....arrays import Flags, Floats
from ....models.card import Card, Exclusion
from ....models.model import Model
from ....patients.batch import Patients
from ....patients.checking import Remark, check
from ....patients.dates import DateOrder
from ....patients.inputs import Input
from ....patients.table import Table
from ...rules import Derived, Excluded, Rules, with_rules
from . import checks
from .checks import answer, has_several_relatives
from .gail import Gail, counts_several_relatives
from .icare import Icare
from .inputs import BIOPSIES, FAMILY_HISTORY, HYPERPLASIA, RACE, RELATIVES, SEX
from .onset import LIFETIME_AGE

ICARE, GAIL = "icare", "gail"
# Asked under every model, since one that does not count them understates her risk.
_HISTORY: list[Input] = [FAMILY_HISTORY, RELATIVES, BIOPSIES, HYPERPLASIA]
_REFER = (
    "With two or more affected first-degree relatives, offer referral for specialist assessment "
    "of her family history (NICE CG164)."
)


def _for_gail(reason: str) -> Exclusion:
    return Exclusion(when={}, reason=reason, better_model="gail")


class OnsetRules(Rules):
    death_competes = True

    def guard(self, card: Card) -> Card:
        return with_rules(card, _HISTORY)

    def derive(self, model: Model, table: Table, order: DateOrder | None) -> Derived:
        is_man = check([SEX], table).patients[SEX.name] == SEX.code("male")
        return Derived(
            table, problems=Remark.on(SEX.name, is_man, "male, and these models are for women")
        )

    def complete(self, card: Card, patients: Patients) -> tuple[Patients, list[Remark]]:
        implied, notes = {}, []
        for name, follows, text in checks.implied_answers(patients):
            if card.counts(name):
                implied[name] = np.where(follows, 1, patients[name])
                notes += Remark.on(name, follows, text)
        return patients | implied, notes

    def contradictions(self, card: Card, patients: Patients) -> list[Remark]:
        return checks.contradictions(patients)

    def exclusions(self, model: Model, patients: Patients) -> Excluded:
        card, relatives = model.card, answer(patients, RELATIVES.name)
        title, excluded = f"“{card.title}”", []
        if card.kind == GAIL:
            reason = f"In her population group the Gail model counts one relative only. {_REFER}"
            uncounted = has_several_relatives(patients) & ~counts_several_relatives(patients)
            excluded.append((Exclusion(when={}, reason=reason), uncounted))
        if not card.counts(RELATIVES.name):
            several = f"{title} does not count how many relatives are affected. {_REFER}"
            excluded.append((_for_gail(several), has_several_relatives(patients)))
        if card.counts(FAMILY_HISTORY.name) and not card.counts(RELATIVES.name):
            uncounted = (relatives >= 1) & (answer(patients, FAMILY_HISTORY.name) == 0)
            reason = (
                f"A close relative is affected, but no parent or sibling, and {title} counts only "
                "those. Check both answers."
            )
            excluded.append((_for_gail(reason), uncounted))
        if not card.counts(HYPERPLASIA.name):
            atypia = f"{title} does not count atypical hyperplasia."
            excluded.append((_for_gail(atypia), answer(patients, HYPERPLASIA.name) == 1))
        if card.kind == ICARE:
            too_old = f"{title} ends at age {LIFETIME_AGE}."
            excluded.append((_for_gail(too_old), patients["age"] >= LIFETIME_AGE))
        return excluded

    def cautions(self, model: Model, patients: Patients) -> list[Remark]:
        remarks = Remark.on("", has_several_relatives(patients), _REFER)
        remarks += checks.assumptions(patients)
        if model.card.kind in (ICARE, GAIL):
            text = "unknown, so the figure is that for non-Hispanic white women"
            remarks += Remark.on(RACE.name, np.isnan(patients[RACE.name]), text)
        return remarks

    def not_needed(self, patients: Patients) -> dict[str, Flags]:
        return checks.not_needed(patients) | {RACE.name: np.array(True)}

    def further_results(
        self, model: Model, patients: Patients, survived: float
    ) -> dict[str, Floats]:
        """A recalibrated curve ends with the site's follow-up, so it has no lifetime risk."""
        if not isinstance(model.predictor, Icare | Gail):
            return {}
        return {f"risk_to_age_{LIFETIME_AGE}": model.predictor.lifetime_risk(patients, survived)}
