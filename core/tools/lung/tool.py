from ...survival import published_cox
from ..tool import Tool, TrainingOption
from .bedside.predictor import KIND, LungModel
from .bedside.rules import LungRules

TOOL = Tool(
    name="lung",
    title="Lung cancer",
    question="What is the outlook from whatever is known so far, and which test matters next?",
    built=("resected", "advanced"),
    kinds={KIND: LungModel.load, published_cox.KIND: published_cox.PublishedCox},
    example=[{"age": 63, "sex": "female", "stage": "I"}],
    rules=LungRules(),
    training_options=(
        TrainingOption(
            "rule",
            "How the LASSO's penalty is chosen. Small cohorts need `minimum`.",
            "one-standard-error",
            ("one-standard-error", "minimum"),
        ),
        TrainingOption(
            "require", "An arc that the network must have, as FROM:TO. May be repeated.", ()
        ),
        TrainingOption("forbid", "An arc that it must not have, as FROM:TO. May be repeated.", ()),
        TrainingOption("bootstraps", "How many resamples the structure is averaged over.", 200),
        TrainingOption(
            "missing-study", "Also compare with four imputers, with 10 to 40% hidden.", False
        ),
    ),
)
