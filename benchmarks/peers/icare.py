"""iCARE-Lit in pyicare.

Its public function reads files and works out the baseline at every call. Only the step that
follows is timed.
"""

import numpy as np
import pandas as pd
from icare.absolute_risk_model import estimate_absolute_risks

from core.tools.breast_onset.bedside.icare import CUTS, FACTORS, LAST_AGE, SUB_MODELS

from . import Peer
from .coding import coder


def peer(model):
    arrays, inputs = model.arrays, [name for names in FACTORS.values() for name in names]
    code, mortality = coder(model.card, ["age", "height_cm", *inputs]), _rates(arrays["mortality"])
    baselines = {part: _rates(arrays[f"{part}_baseline"]) for part in SUB_MODELS}

    def predict(frame):
        women = code(frame)
        # With no birth there is no age at it, which is the last level.
        levels = {n: np.searchsorted(CUTS[n], women[n], "right") for n in CUTS}
        levels["first_birth_age"][women["births"] == 0] = -1
        levels |= {name: women[name].astype(int) for name in inputs if name not in CUTS}
        age = women["age"].astype(int)
        ends = {"risk_60m": age + 5, "risk_120m": age + 10, "risk_to_age_80": 0 * age + LAST_AGE}
        free = dict.fromkeys(ends, 1)
        for part, span in SUB_MODELS.items():
            terms = [
                arrays[f"{part}_{factor}_log_odds"][tuple(levels[name] for name in names)]
                for factor, names in FACTORS.items()
            ]
            z = pd.DataFrame(np.column_stack([*terms, women["height_cm"]]))
            betas = np.append(np.ones(len(terms)), arrays[f"{part}_height"][0])
            for name, end in ends.items():
                ages = age.clip(*span), end.clip(*span)
                if (ages[0] < ages[1]).any():
                    risk = estimate_absolute_risks(*ages, baselines[part], mortality, betas, z)
                    free[name] = free[name] * (1 - risk)
        return pd.DataFrame({n: np.where(ends[n] > LAST_AGE, np.nan, 1 - free[n]) for n in ends})

    return Peer("pyicare", predict)


def _rates(by_age):
    """pyicare looks one year past the end, and takes logarithms."""
    return pd.Series(np.append(by_age, 0).clip(min=1e-300))
