"""The sandbox refuses to change a file's mode or times, since it cannot tell whose file it is.

Inside the run's folder the refusal is swallowed, so that `shutil.copy` and its like still work.
"""

from __future__ import annotations

import os

from .builtin import BuiltIn
from .endings import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def install() -> None:
    for name in ("chmod", "utime"):
        vars(os)[name] = BuiltIn(name, _lenient(getattr(os, name)))


def _lenient(change: Callable[..., None]) -> Callable[..., None]:
    def changed(path: Any, *arguments: object, **keywords: object) -> None:
        try:
            change(path, *arguments, **keywords)
        except PermissionError:
            if isinstance(path, int):
                raise
            if not (os.fsdecode(os.path.realpath(path)) + os.sep).startswith(FOLDER + os.sep):
                raise
            os.stat(path)  # A missing file is still an error.

    return changed
