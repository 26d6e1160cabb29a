"""Inputs as a TOML file describes them, in tables such as `[input.age]`."""

from pathlib import Path
from typing import Any

from ..data_files import checked, fault_in
from .inputs import YES_OR_NO, Choice, ChoiceInput, Input, NumberInput

Written = dict[str, Any]
_KINDS: dict[str, type[NumberInput] | type[ChoiceInput]] = {
    "number": NumberInput,
    "choice": ChoiceInput,
}


def read_input(name: str, table: Written, earlier: Input | None, path: Path) -> Input:
    """A table with a `kind` describes an input afresh. One without amends the earlier one."""
    place = f"input.{name}"
    if "kind" not in table and earlier:
        table = _amended(_as_written(earlier), table)
    if table.get("kind") == "yes or no":
        table = _amended({"choices": _by_value(YES_OR_NO)}, table | {"kind": "choice"})
    if (shape := _KINDS.get(str(table.get("kind")))) is None:
        raise fault_in(path, f'{place}: kind: it must be "number", "choice" or "yes or no"')
    if "choices" in table:
        table = table | {"choices": _listed(table["choices"], path, place)}
    return checked(shape, table | {"name": name}, path, place)


def _as_written(field: Input) -> Written:
    choices = {"choices": _by_value(field.choices)} if field.kind == "choice" else {}
    return field.model_dump() | choices


def _by_value(choices: list[Choice]) -> Written:
    return {choice.value: choice.model_dump() for choice in choices}


def _amended(earlier: Any, changes: Any) -> Any:
    if not (isinstance(earlier, dict) and isinstance(changes, dict)):
        return changes
    return earlier | {name: _amended(earlier.get(name), new) for name, new in changes.items()}


def _listed(choices: Any, path: Path, place: str) -> list[Written]:
    """From a list of values or a table by value. The label is the value, unless one is given."""
    if isinstance(choices, list) and all(isinstance(value, str) for value in choices):
        choices = {value: {} for value in choices}
    if not isinstance(choices, dict) or not all(isinstance(c, dict) for c in choices.values()):
        raise fault_in(path, f"{place}: choices: give a list of words, or a table for each value")
    return [
        {"value": value, "label": value[:1].upper() + value[1:]} | more
        for value, more in choices.items()
    ]
