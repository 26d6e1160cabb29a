import numpy as np

from ...arrays import Flags, Floats
from ...models.card import Exclusion
from ...models.model import Model
from ...patients.batch import Patients
from ...patients.checking import Remark
from ..rules import Excluded, Rules
from . import checks
from .gail import Gail
from .icare import Icare
from .inputs import RACE
from .onset import LIFETIME_AGE, OnsetModel

_TOO_OLD = Exclusion(when={}, reason=f"iCARE-Lit ends at age {LIFETIME_AGE}.", better_model="gail")


class OnsetRules(Rules):
    def contradictions(self, patients: Patients) -> list[Remark]:
        return checks.contradictions(patients)

    def exclusions(self, model: Model, patients: Patients) -> Excluded:
        is_icare = isinstance(model.predictor, Icare)
        return [(_TOO_OLD, patients["age"] >= LIFETIME_AGE)] if is_icare else []

    def cautions(self, model: Model, patients: Patients) -> list[Remark]:
        remarks = checks.assumptions(patients)
        if isinstance(model.predictor, Icare | Gail):
            text = "unknown, so the figure is that for non-Hispanic white women"
            remarks += Remark.on(RACE.name, np.isnan(patients[RACE.name]), text)
        return remarks

    def not_needed(self, patients: Patients) -> dict[str, Flags]:
        return checks.not_needed(patients) | {RACE.name: np.array(True)}

    def further_results(
        self, model: Model, patients: Patients, survived: float
    ) -> dict[str, Floats]:
        if not isinstance(model.predictor, Icare | Gail):
            return {}
        return {f"risk_to_age_{LIFETIME_AGE}": model.predictor.lifetime_risk(patients, survived)}

    def page_months(self, model: Model, patient: Patients, survived: float) -> Floats:
        """Year by year to age 80, or for an older woman to the model's end."""
        last = model.card.last_month
        if isinstance(model.predictor, OnsetModel) and model.predictor.last_age:
            age = patient["age"][0]
            last = 12 * ((LIFETIME_AGE if age < LIFETIME_AGE else model.predictor.last_age) - age)
            if 12 * (model.predictor.last_age - age) >= model.card.headline:
                return np.union1d(np.arange(0, max(last, model.card.headline) + 1e-9, 12), [last])
        return np.append(np.arange(0, last - 1e-9, 12), last)
