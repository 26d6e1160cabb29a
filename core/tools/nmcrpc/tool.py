from ..tool import Tool
from .network import Networks
from .trials import Trials

TOOL = Tool(
    name="nmcrpc",
    title="Castration-resistant prostate cancer",
    question="PSA is rising on hormone therapy, with no metastases. Should treatment be intensified?",
    shipped=("trials", "wtte-rnn-demo"),
    kinds={"trial-calculator": Trials.load, "wtte-rnn": Networks.load},
)
