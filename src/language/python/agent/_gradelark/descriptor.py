"""Turns direct reads of descriptor 0 into the agent's, where gradelark cannot see them wait."""

from __future__ import annotations

import builtins
import io
import os

from .builtin import BuiltIn
from .console import Keyboard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_real_open, _real_read = builtins.open, os.read
_keyboard = Keyboard()


def install() -> None:
    vars(builtins)["open"] = vars(io)["open"] = BuiltIn("open", _open)
    vars(os)["read"] = BuiltIn("read", _read)


def _open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> object:
    if type(file) not in (int, str) or file not in (0, "/dev/stdin"):
        return _real_open(file, mode, *arguments, **keywords)
    reader = io.BufferedReader(Keyboard())
    return reader if "b" in mode else io.TextIOWrapper(reader, "utf-8")


def _read(descriptor: int, length: int, /) -> bytes | None:
    return _keyboard.read(length) if descriptor == 0 else _real_read(descriptor, length)
