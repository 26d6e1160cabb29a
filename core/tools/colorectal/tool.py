from ...survival.cox import Cox
from ..tool import Tool

TOOL = Tool(
    name="colorectal",
    title="Colorectal cancer",
    question="How likely is a patient to be alive one to five years after diagnosis?",
    shipped=("sweden-us", "sao-paulo"),
    kinds={"cox": Cox.load},
)
