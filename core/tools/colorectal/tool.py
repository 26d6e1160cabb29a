from ...survival import cox, published_cox
from ..tool import Tool, TrainingOption
from .bedside import stack
from .bedside.rules import ColorectalRules
from .bedside.stage_order import in_stage_order

TOOL = Tool(
    name="colorectal",
    title="Colorectal cancer",
    question="How likely is a patient to be alive one to five years after diagnosis?",
    built=("sweden-us", "sao-paulo", "sao-paulo-stack", "stack-demo"),
    kinds={
        cox.KIND: in_stage_order(cox.Cox.load),
        stack.KIND: in_stage_order(stack.Stack.load),
        published_cox.KIND: published_cox.PublishedCox,
    },
    rules=ColorectalRules(),
    example=[{"age": 67, "sex": "male", "stage": "III", "site": "colon"}],
    training_options=(
        TrainingOption("full", "Also compare all 14 schemes, attribute sets and sampling.", False),
    ),
)
