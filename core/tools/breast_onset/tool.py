from ..tool import Tool, TrainingOption
from .bedside import pipeline
from .bedside.gail import Gail
from .bedside.icare import Icare
from .bedside.rules import GAIL, ICARE, OnsetRules

TOOL = Tool(
    name="breast-onset",
    title="Breast cancer risk",
    question="What is a healthy woman's risk of breast cancer, and what can she change?",
    built=("icare-lit", "gail", "mtlr-demo"),
    kinds={ICARE: Icare.load, GAIL: Gail.load, pipeline.KIND: pipeline.SavedPipeline.load},
    example=[{"age": 56, "race": "white", "bmi": 28, "births": 2}],
    rules=OnsetRules(),
    data_folder="breast",
    training_options=(
        TrainingOption("full", "Compare all 135 pipelines, not only the nine learners.", False),
        TrainingOption(
            "save",
            "The pipeline to keep: recommended, paper (the winner by L1-hinge), a learner such "
            "as mtlr, or imputer/selection/learner.",
            "recommended",
        ),
        TrainingOption(
            "actionable", "A column that a woman can change; it gets a slider. Repeatable.", ()
        ),
        TrainingOption("intrinsic", "A column that she cannot change. Repeatable.", ()),
    ),
)
