"""The MTLR demonstration in pycox."""

import numpy as np
import pandas as pd
import torch

from core.survival.interpolation import read_at
from core.survival.learners import discrete  # noqa: F401  (pycox must not write on import)
from core.tools.breast_onset.bedside.features import Features
from core.tools.breast_onset.bedside.pipeline import PipelineStructure

from . import Peer
from .coding import coder


def peer(model):
    from pycox.models import MTLR

    card, arrays, months = model.card, model.arrays, np.array(model.card.usual_months)
    features = Features(card.inputs, PipelineStructure.model_validate(card.structure).features)
    code, layer = coder(card, features.inputs), torch.nn.Linear(*arrays["weights_0"].shape)
    # The saved logits have MTLR's running sum in them already.
    state = {"weight": arrays["weights_0"], "bias": arrays["bias_0"]}
    layer.load_state_dict({n: torch.tensor(-np.diff(a, append=0).T) for n, a in state.items()})
    mtlr = MTLR(layer)

    def predict(frame):
        x = features.matrix(code(frame))[:, arrays["columns"]]
        survival = mtlr.predict_surv(((x - arrays["centre"]) / arrays["scale"]).astype("float32"))
        free = read_at(months, arrays["months"][1:], survival)
        return pd.DataFrame(1 - free, columns=[f"risk_{month:g}m" for month in months])

    return Peer("pycox", predict, batch_target=1, within=1e-5)
