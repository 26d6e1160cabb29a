"""The base of everything that is stored in a model card."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Read-only, because one loaded model serves every user."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
