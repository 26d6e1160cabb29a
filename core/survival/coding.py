"""What the user has said about a file's follow-up."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import ConfigDict, model_validator

from ..patients.dates import DateOrder
from .event_coding import Meaning


@dataclass(frozen=True)
class Coding:
    # In a saved mapping, a misspelt field must not be passed over.
    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid")

    time_column: str | None = None
    time_unit: str | None = None
    event_column: str | None = None
    event_values: tuple[str, ...] = ()
    # Something that rules the event out, such as death before breast cancer.
    competing_values: tuple[str, ...] = ()
    # If these are listed, no code is read unasked.
    censored_values: tuple[str, ...] | None = None
    # Codes for "not known", which reject their rows.
    unknown_values: tuple[str, ...] = ()
    # Two dates, in place of a duration.
    start_column: str | None = None
    end_column: str | None = None
    # Takes the place of the end date for patients with the event, where it is filled in.
    event_date_column: str | None = None
    date_order: DateOrder | None = None
    # The same for a duration, such as days to death beside days to last contact.
    event_time_column: str | None = None
    # In place of `end_column`: the day up to which every event is known.
    closing_date: str | None = None
    # A duration counts only completed units, so that 0 months is anything under one.
    rounded_down: bool = False
    # Every code that `event_values` leaves is censored, however many there are.
    others_censored: bool = False
    # The user called the event by the tool's own name for it, such as "Died".
    is_usual_event: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_first_saved(cls, saved: Any) -> Any:
        """A mapping that lacks the last two fields says the same by what it lists."""
        if isinstance(saved, dict) and saved.get("event_values"):
            is_whole = saved.get("censored_values") is not None
            return {"others_censored": not is_whole, "is_usual_event": is_whole} | saved
        return saved

    @property
    def is_whole(self) -> bool:
        """Whether every code was told."""
        return self.censored_values is not None

    @property
    def told(self) -> dict[Meaning, tuple[str, ...]]:
        return {
            "event": self.event_values,
            "competing": self.competing_values,
            "censored": self.censored_values or (),
            "unknown": self.unknown_values,
        }

    @property
    def columns(self) -> list[str]:
        durations = (self.time_column, self.event_time_column)
        dates = (self.start_column, self.end_column, self.event_date_column)
        return [name for name in (*durations, *dates, self.event_column) if name]
