from ..tool import Tool, TrainingOption
from .bedside import networks, published
from .bedside.inputs import CODING
from .bedside.rules import QualityRules

_CODINGS = ("detect", *(choice.value for choice in CODING.choices))
_SCORES = {"incontinence": 100, "irritative": 88, "bowel": 96, "sexual": 60, "hormonal": 95}

TOOL = Tool(
    name="quality-of-life",
    title="Prostate cancer: quality of life",
    question="He is choosing a treatment. How will he be in a year?",
    built=("published", "cb-dnn-demo"),
    kinds={published.KIND: published.Published.load, networks.KIND: networks.ScoreNetworks.load},
    example=[{**_SCORES, "treatment": "prostatectomy"}],
    rules=QualityRules(),
    learns_scores=True,
    training_options=(
        TrainingOption("treatment", "The treatment column, if it is not `treatment`.", ""),
        TrainingOption(
            "baseline", "OUTCOME=COLUMN: the same score beforehand. May be repeated.", ()
        ),
        TrainingOption("mid", "OUTCOME=POINTS: the important difference. May be repeated.", ()),
        TrainingOption("scale", "OUTCOME=LOW:HIGH: the score's range. May be repeated.", ()),
        TrainingOption("higher-is-worse", "The outcomes measure symptoms, not well-being.", False),
        TrainingOption("epic-coding", "How EPIC-26 answers are coded.", "detect", _CODINGS),
        TrainingOption("repeats", "Seeds over which to measure how stable the selection is.", 3),
    ),
)
