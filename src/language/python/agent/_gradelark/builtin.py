"""A wrapper for the functions that stand in for built-in ones."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class BuiltIn:
    """Like the function that it replaces, it does not become a method when a class stores it."""

    def __init__(self, name: str, function: Callable[..., object]) -> None:
        self.__name__ = self.__qualname__ = name
        self._function = function

    def __call__(self, *arguments: object, **keywords: object) -> object:
        return self._function(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"
