"""Tk's variables, as plain holders of a value."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Variable:
    _type: Any = str

    def __init__(self, master: object = None, value: object = None, name: object = None) -> None:
        self._value = self._type() if value is None else value

    def get(self) -> object:
        return self._type(self._value)

    def set(self, value: object) -> None:
        self._value = value


class StringVar(Variable):
    _type = str


class IntVar(Variable):
    _type = int


class DoubleVar(Variable):
    _type = float


class BooleanVar(Variable):
    _type = bool
