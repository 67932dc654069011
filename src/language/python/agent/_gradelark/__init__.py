"""The part of gradelark that lives in the student's process."""

from __future__ import annotations

import builtins
import sys
from _frozen_importlib_external import FileFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_own_builtins = dict(vars(builtins))


class _Loader(SourceFileLoader):
    """Gives each module of the agent built-ins that a student's patches do not reach."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _own_builtins
        super().exec_module(module)


sys.path_importer_cache[__path__[0]] = FileFinder(__path__[0], (_Loader, [".py"]))
