"""Python's keywords are the command line's options: check them, and name them in messages."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import wraps
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from ..errors import InputError
from ..patients.dates import DateOrder
from ..tools.tool import all_tools

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_OPTION = re.compile(r"(?<![^\s(])--([a-z][a-z-]*)")


def _as_typed(value: object) -> object:
    """A number or date, as it would be typed in a command."""
    return str(value) if isinstance(value, Real | np.bool_ | date) else value


def _as_repeated(value: Any) -> list[object]:
    """One value, several, or a dict for an option that takes NAME=VALUE."""
    if isinstance(value, Mapping):
        return [f"{name}={'' if each is None else each}" for name, each in value.items()]
    return list(value) if pd.api.types.is_list_like(value) else [value]


Text = Annotated[str, BeforeValidator(_as_typed)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_repeated)]

FILE_KEYWORDS: dict[str, Any] = {
    "sheet": Text,
    "mapping": Path,
    "set": Texts,
    "date_order": DateOrder,
}
FOLLOW_UP_KEYWORDS: dict[str, Any] = {
    "time": Text,
    "time_unit": Literal["days", "weeks", "months", "years"],
    "event_time": Text,
    "rounded_down": bool,
    "from_date": Text,
    "to_date": Text,
    "event_date": Text,
    "closing_date": Text,
    "outcome": Texts,
    "event_value": Texts,
    "competing_value": Texts,
    "censored_value": Texts,
    "unknown_value": Texts,
}
NEW_MODEL_KEYWORDS: dict[str, Any] = {"population": Text, "era": Text, "simulated": bool}
TRAINING_KEYWORDS: dict[str, Any] = {
    "ignore": Texts,
    "keep": Texts,
    "category": Texts,
    "seed": Annotated[int, Field(ge=0, le=2**31)],
    "cores": Annotated[int, Field(ge=1)],
    "scheduler": str,
    "progress_folder": Path,
}


def own_keywords(tool: str) -> dict[str, Any]:
    """The type of each of one tool's training options."""
    kinds: dict[str, Any] = {}
    for option in all_tools()[tool].training_options:
        if option.choices:
            kinds[option.key] = Literal[option.choices]
        elif isinstance(option.default, tuple):
            kinds[option.key] = Texts
        else:
            kinds[option.key] = type(option.default)
    return kinds


def checked(name: str, value: object, kind: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].replace("Input should", "this should", 1)
        raise InputError(f"{name}: {cause}.") from None


def checked_keywords(given: Mapping[str, object], kinds: Mapping[str, Any]) -> dict[str, Any]:
    """Each as the command line would pass it on. One that is None is left out."""
    if unknown := given.keys() - kinds.keys():
        raise InputError(f"{min(unknown)}: this is not one of the keywords {', '.join(kinds)}.")
    return {
        name: checked(name, value, kinds[name])
        for name, value in given.items()
        if value is not None
    }


def with_keywords(message: str) -> str:
    """Where a message names an option such as --time-unit, name `time_unit` instead."""
    known = {*FILE_KEYWORDS, *FOLLOW_UP_KEYWORDS, *TRAINING_KEYWORDS}
    known |= {option.key for tool in all_tools().values() for option in tool.training_options}

    def keyword(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        if name not in known:
            return option[0]
        # An error begins with the bare name of what is wrong.
        return f"`{name}`" if option.start() else name

    return _OPTION.sub(keyword, message)


def naming_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a public function, whose errors come from code that the command line shares."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            error.args = (with_keywords(str(error)),)
            raise

    return call
