"""Oncurve's public Python names."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

# A wheel has `core` inside this package. In a checkout it is one level up.
if not (Path(__file__).parent / "core").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

__all__ = ["InputError", "predict", "reading"]

if TYPE_CHECKING:
    from .core.errors import InputError
    from .core.workflows.library import predict, reading
else:

    def __getattr__(name: str) -> Any:
        # On first use, so that commands which need no pandas do not wait for it.
        if name not in __all__:
            raise AttributeError(f"module 'oncurve' has no attribute {name!r}")
        from .core.workflows import library

        return getattr(library, name)
