"""Widgets that a program may put beside its canvas. They keep their options, but are not drawn."""

from __future__ import annotations

from ._widget import no_effect
from ._windows import Widget


class Frame(Widget):
    pass


class LabelFrame(Widget):
    pass


class Label(Widget):
    pass


class Message(Widget):
    pass


class Scrollbar(Widget):
    set = no_effect


class Menu(Widget):
    add_cascade = add_checkbutton = add_command = add_radiobutton = add_separator = no_effect


class Button(Widget):
    def invoke(self) -> object:
        command = self.cget("command")
        return command() if command else None


class Checkbutton(Button):
    select = deselect = no_effect


class Radiobutton(Button):
    select = deselect = no_effect


class Scale(Widget):
    def get(self) -> object:
        return self._options.get("value", self._options.get("from_", 0))

    def set(self, value: float) -> None:
        self._options["value"] = value


class Entry(Widget):
    _text = ""

    def get(self) -> str:
        return self._text

    def insert(self, index: int | str, string: object) -> None:
        at = self._position(index)
        self._text = f"{self._text[:at]}{string}{self._text[at:]}"

    def delete(self, first: int | str, last: int | str | None = None) -> None:
        start = self._position(first)
        end = start + 1 if last is None else self._position(last)
        self._text = self._text[:start] + self._text[end:]

    def _position(self, index: int | str) -> int:
        return len(self._text) if index in ("end", "insert") else int(index)
