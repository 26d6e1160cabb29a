from ..tool import Tool, TrainingOption
from .bedside import network, trials
from .bedside.rules import TreatmentRules
from .bedside.settings import LandmarkSettings

_USUAL = LandmarkSettings()
_MAN: dict[str, str | float] = {
    "patient_id": "A",
    "treatment": "adt",
    "distant_metastasis": "no",
    "testosterone": 18,
}
_PSA = {"2025-10-15": 0.9, "2026-01-12": 1.5, "2026-04-20": 2.4, "2026-07-15": 3.9}

TOOL = Tool(
    name="nmcrpc",
    title="Prostate cancer: nmCRPC",
    question="PSA is rising on hormone therapy, without metastases. Is it time to intensify?",
    built=("trials", "wtte-rnn-demo"),
    kinds={trials.KIND: trials.Trials.load, network.KIND: network.Networks.load},
    example=[{**_MAN, "date": day, "psa": psa} for day, psa in _PSA.items()],
    rules=TreatmentRules(),
    training_options=(
        TrainingOption(
            "landmark", "Months from nmcrpc_date to the decision.", _USUAL.landmark_months
        ),
        TrainingOption(
            "milestone", "Months from the landmark to the comparison.", _USUAL.milestone_months
        ),
        TrainingOption(
            "smallest-gain", "The gain worth treating, in points.", 100 * _USUAL.smallest_gain
        ),
        TrainingOption("folds", "Cross-validation folds.", _USUAL.folds),
        TrainingOption(
            "importance-folds", "Folds refitted without each input.", _USUAL.importance_folds
        ),
        TrainingOption("hidden-units", "Units in each GRU layer.", _USUAL.hidden_units),
    ),
)
