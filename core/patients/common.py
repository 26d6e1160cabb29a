"""Inputs that mean the same in every tool."""

from .inputs import Choice, ChoiceInput, NumberInput, Slider

AGE = NumberInput(
    name="age",
    label="Age at diagnosis",
    unit="years",
    minimum=18,
    maximum=105,
    slider=Slider(start=20, stop=95, step=1),
    what_if="a different patient",
)
SEX = ChoiceInput(
    name="sex",
    label="Sex",
    choices=[
        Choice(value="female", label="Female", aliases=["f", "woman"]),
        Choice(value="male", label="Male", aliases=["m", "man"]),
    ],
    what_if="a different patient",
)
STAGE = ChoiceInput(
    name="stage",
    label="Stage",
    help="The TNM stage group at diagnosis. For a substage such as IIIB, choose III.",
    choices=[Choice(value=group, label=group) for group in ("I", "II", "III", "IV")],
    is_stage=True,
    what_if="a different patient",
)
