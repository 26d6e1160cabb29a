from ...survival import cox, published_cox
from .bedside import stack
from .bedside.rules import ColorectalRules
from .bedside.stage_order import in_stage_order

KINDS = {
    cox.KIND: in_stage_order(cox.Cox.load),
    stack.KIND: in_stage_order(stack.Stack.load),
    published_cox.KIND: published_cox.PublishedCox,
}
RULES = ColorectalRules()
