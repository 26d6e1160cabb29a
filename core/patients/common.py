"""Inputs that mean the same in every tool."""

from pathlib import Path
from typing import cast

from ..data_files import read_toml
from .inputs import ChoiceInput, NumberInput
from .written_inputs import read_input

_FILE = Path(__file__).with_suffix(".toml")
COMMON = {
    name: read_input(name, table, None, _FILE) for name, table in read_toml(_FILE)["input"].items()
}
AGE = cast(NumberInput, COMMON["age"])
SEX, STAGE = cast(ChoiceInput, COMMON["sex"]), cast(ChoiceInput, COMMON["stage"])
