"""Find a tool's models, shipped and local."""

import os
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..models import folder
from ..models.explanation import NetworkPredictor
from ..models.model import Model
from ..paths import SHIPPED_MODELS
from ..patients.spelling import quoted
from ..store import local_models
from ..tools.tool import find_tool
from .predict import months_to_report


def is_demo() -> bool:
    """A demonstration server shows shipped models only."""
    return os.environ.get("ONCURVE_DEMO") == "1"


def _local(tool: str) -> dict[str, Path]:
    return {} if is_demo() else local_models.folders(tool)


def model_names(tool: str) -> list[str]:
    """The default comes first."""
    return list(dict.fromkeys([*find_tool(tool).shipped, *_local(tool)]))


def load_model(tool: str, name: str | None = None) -> Model:
    shipped = find_tool(tool).shipped
    if name is None or name in shipped:
        return _load_shipped(tool, name or shipped[0])
    if (path := _local(tool).get(name)) is None:
        raise InputError(f"model: {quoted(name)} is not one of {', '.join(model_names(tool))}.")
    return _load_local(tool, path, (path / folder.CARD).stat().st_mtime_ns)


def usable_models(tool: str) -> tuple[list[Model], list[str]]:
    """The models that load, and why any others do not. One damaged model hides no other."""
    models, errors = [], []
    for name in model_names(tool):
        try:
            models.append(load_model(tool, name))
        except InputError as error:
            errors.append(str(error))
    return models, errors


def network_file(model: Model, month: float | None = None) -> str:
    """A model's Bayesian network in BIF, with a last node for being alive at `month`."""
    if not isinstance(model.predictor, NetworkPredictor):
        raise InputError(f"model: {model.card.name} has no Bayesian network of survival.")
    months = months_to_report(model.card, [month or model.card.headline], survived=0)
    return model.predictor.to_bif(months[0])


@lru_cache(maxsize=64)
def _load_shipped(tool: str, name: str) -> Model:
    return folder.load(SHIPPED_MODELS / tool / name, find_tool(tool).kinds)


@lru_cache(maxsize=32)
def _load_local(tool: str, path: Path, _modified: int) -> Model:
    return folder.load(path, find_tool(tool).kinds)
