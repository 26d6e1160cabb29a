"""Cancer survival models: `predict`, `validate`, `recalibrate`, `train`, `models` and `reading`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# A wheel has `core` inside this package. In a checkout it is one level up.
if not (Path(__file__).parent / "core").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

__all__ = ["InputError", "models", "predict", "reading", "recalibrate", "train", "validate"]

if TYPE_CHECKING:
    from .core.errors import InputError
    from .core.library.functions import recalibrate, train, validate
    from .core.library.models import models
    from .core.library.predicting import predict, reading
else:
    _MODULES = {
        "InputError": "errors",
        "models": "library.models",
        "predict": "library.predicting",
        "reading": "library.predicting",
        "recalibrate": "library.functions",
        "train": "library.functions",
        "validate": "library.functions",
    }

    def __getattr__(name: str) -> Any:
        # On first use, so that commands which need no pandas do not wait for it.
        if name not in _MODULES:
            raise AttributeError(f"module 'oncurve' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".core.{_MODULES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
