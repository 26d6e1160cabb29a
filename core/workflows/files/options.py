"""The options that say how to read a file, as the command line and Python both name them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...patients.files import contents
from ...survival.follow_up import Coding
from ...tools.tool import find_tool
from .mapping import FileMapping, read_mapping

_CODING_FIELDS = {
    "time": "time_column",
    "time_unit": "time_unit",
    "from_date": "start_column",
    "to_date": "end_column",
    "event_date": "event_date_column",
    "event_time": "event_time_column",
    "rounded_down": "rounded_down",
    "closing_date": "closing_date",
    "censored_value": "censored_values",
    "unknown_value": "unknown_values",
    "event_value": "event_values",
    "competing_value": "competing_values",
}


def mapping_from_options(tool: str, options: Mapping[str, Any]) -> FileMapping:
    """The saved mapping, if `options` has its path, overruled by the other options."""
    path = options.get("mapping")
    mapping = read_mapping(path.name, contents(path), tool) if path else FileMapping(tool=tool)
    said = {field: options[name] for name, field in _CODING_FIELDS.items() if options.get(name)}
    outcomes = options.get("outcome", ())
    if find_tool(tool).learns_scores:
        if said:
            raise InputError(f"{tool} has scores, so the options of follow-up do not apply.")
        mapping = mapping.model_copy(update={"scores": outcomes or mapping.scores})
    elif len(outcomes) > 1:
        raise InputError(f"--outcome: {tool} has one event, so give one column.")
    elif outcomes:
        said["event_column"] = outcomes[0]
    if order := options.get("date_order"):
        said["date_order"] = order
    return mapping.model_copy(update={"follow_up": _overruled(mapping.follow_up, said)})


def _overruled(saved: Coding, said: dict[str, Any]) -> Coding:
    """What was saved about one column must not be applied to another."""
    if "time_column" in said:
        saved = replace(saved, start_column=None, event_date_column=None)
    if said.keys() & {"time_column", "end_column", "closing_date"}:
        saved = replace(saved, end_column=None, closing_date=None)
    if said.keys() & {"time_column", "start_column", "end_column", "closing_date"}:
        saved = replace(
            saved, time_column=None, time_unit=None, event_time_column=None, rounded_down=False
        )
    if said.keys() & {"event_column", "event_values"}:
        saved = replace(saved, event_values=(), competing_values=(), unknown_values=())
        saved = replace(saved, censored_values=None, others_censored=False, is_usual_event=False)
    return replace(saved, **said)
