"""What the nmCRPC networks are measured against: plain torch, and two public data sets."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import nn

from core.patients.dates import DAYS_IN_MONTH
from core.patients.table import Table
from core.survival.discrimination import harrell_c
from core.survival.outcomes import Outcomes
from core.tools.nmcrpc.bedside import gru
from core.tools.nmcrpc.bedside.features import standardise
from core.tools.nmcrpc.bedside.settings import LandmarkSettings
from core.tools.nmcrpc.paper.concordance import compare
from core.tools.nmcrpc.paper.cross_fit import CrossFit
from core.tools.nmcrpc.paper.gru_fit import Fitting, weibull_loss
from core.tools.nmcrpc.paper.intake import prepare_visits
from core.tools.nmcrpc.paper.policy import policy_values
from core.tools.training import Request


class PlainNetwork(nn.Module):
    """The same network as torch's own two-layer GRU, on men by visits by columns."""

    def __init__(self, width, units):
        super().__init__()
        self.gru = nn.GRU(width, units, gru.LAYERS, batch_first=True)
        self.head = nn.Linear(units + width, 2)

    def forward(self, visits):
        return self.head(torch.cat([self.gru(visits)[0], visits], dim=2))

    @classmethod
    def of(cls, arrays, index):
        """One of a saved model's networks."""
        names = {"head": "head.{}"}
        for layer in range(gru.LAYERS):
            names[f"input_{layer}"] = f"gru.{{}}_ih_l{layer}"
            names[f"state_{layer}"] = f"gru.{{}}_hh_l{layer}"
        state = {}
        for ours, theirs in names.items():
            state[theirs.format("weight")] = torch.tensor(arrays[f"{ours}_weights"][index].T)
            state[theirs.format("bias")] = torch.tensor(arrays[f"{ours}_bias"][index, 0])
        network = cls(arrays["scaling"].shape[2], arrays["state_0_weights"].shape[1])
        network.load_state_dict(state)
        return network


def torch_survival(networks, scaling, one_man, months):
    """Arms by months for one man's visits, through the Weibull scale and shape."""
    curves = []
    with torch.inference_mode():
        for network, visits in zip(networks, standardise(one_man.values, scaling), strict=True):
            log_hazard, raw = network(torch.tensor(visits[None], dtype=torch.float32))[
                0, -1
            ].tolist()
            shape = np.exp(gru.LOG_SHAPE_LIMIT * np.tanh(raw))
            scale = gru.REFERENCE_MONTHS * np.exp(-log_hazard / shape)
            curves.append(np.exp(-((months / scale) ** shape)))
    return np.reshape(curves, (2, -1, len(months))).mean(axis=1)


class PaddedFitting(Fitting):
    """The same data, batches and loss, with each batch padded to its longest history."""

    def new_network(self, units):
        network = PlainNetwork(self.visits.shape[1], units)
        network.head = super().new_network(units).head
        return network

    def loss(self, network, men):
        lengths = self.sequences.lengths[men, None]
        steps = np.arange(lengths.max())
        real = torch.tensor(steps < lengths)
        rows = torch.tensor(self.sequences.latest[men, None] + np.minimum(steps - lengths + 1, 0))
        outputs, rows = network(self.visits[rows])[real], rows[real]
        return (
            weibull_loss(outputs, self.time[rows], self.event[rows]) @ self.weight[rows] / len(men)
        )


def pbcseq(folder: Path, landmark_days: int, cores: int = -1):
    """Patients at risk, and the held-out C of the network and of landmark Cox, for death."""
    visits = pd.read_csv(folder / "pbcseq.csv")
    start = pd.Timestamp("2000-01-01")
    frame = visits[["age", "edema", "bili", "albumin", "protime"]].assign(
        patient_id=visits["id"],
        date=start + pd.to_timedelta(visits["day"], "D"),
        nmcrpc_date=start,
        treatment="adt",
        time_days=visits["futime"],
        event=(visits["status"] == 2).astype(int),
    )
    # Half a day on, so that rounding cannot move a visit across the landmark.
    settings = LandmarkSettings(landmark_months=(landmark_days + 0.5) / DAYS_IN_MONTH)
    request = Request("nmcrpc", "pbcseq", Table.of_frame(frame))
    men, _ = prepare_visits(request, settings.landmark_months)
    fitter = CrossFit(men, settings, cores)
    curves = (fitter.networks()[1]["adt"], fitter.landmark_cox()["adt"])
    c = [harrell_c(men.cohort.outcomes, -each[:, fitter.milestone]).value for each in curves]
    return len(men.cohort), *c


def actg175(folder: Path):
    """The rule "CD4 under 230": the paper's comparison in the control arm, and policy values."""
    trial = pd.read_csv(folder / "actg175.csv")
    outcomes = Outcomes(trial["days"].to_numpy(float), trial["cens"].to_numpy(bool))
    treated, rule = trial["treat"].to_numpy(bool), trial["cd40"].to_numpy() < 230
    randomised = np.zeros((len(trial), 1))
    return (
        compare(outcomes.take(~treated), rule[~treated], 730),
        policy_values(outcomes, treated, randomised, {"Rule": rule}, 730, 200, seed=0),
    )
