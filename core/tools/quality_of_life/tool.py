from ..tool import Option, Tool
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
        Option("treatment", "The treatment column, if it is not `treatment`.", ""),
        Option("baseline", "OUTCOME=COLUMN: the same score beforehand. May be repeated.", ()),
        Option("mid", "OUTCOME=POINTS: the important difference. May be repeated.", ()),
        Option("scale", "OUTCOME=LOW:HIGH: the score's range. May be repeated.", ()),
        Option("higher-is-worse", "The outcomes measure symptoms, not well-being.", False),
        Option("epic-coding", "How EPIC-26 answers are coded.", "detect", _CODINGS),
        Option("repeats", "Seeds over which to measure how stable the selection is.", 3),
    ),
)
