"""Make `core.x` another name for `oncurve.core.x`, so that no module loads twice.

Two copies would have two `InputError` classes and two sets of caches. The long name is the real
one because every install has it, and so a job or a Dask worker can read any pickle of ours.
"""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType


class _ShortName(Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("core.") else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(f"oncurve.{spec.name}")
        spec.loader_state = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        # Importing has just given the module the short name's spec. It gets its own back.
        assert module.__spec__ is not None
        module.__spec__ = module.__spec__.loader_state


def install_short_name() -> None:
    sys.meta_path.insert(0, _ShortName())
    sys.modules["core"] = import_module("oncurve.core")
