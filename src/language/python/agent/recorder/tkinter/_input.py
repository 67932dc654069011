"""Turns the host's gestures into the events that a mouse and a keyboard would cause."""

from __future__ import annotations

from . import _desktop, _turtles
from ._events import MODIFIERS, Event
from ._names import CHARACTER_OF_KEYSYM, KEYSYM_OF_SYMBOL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._canvas import Canvas


def drag(path: Sequence[Sequence[float]], button: int) -> None:
    if not path or f"B{button}" not in MODIFIERS:
        raise ValueError("a gesture needs a point and a button from 1 to 5")
    canvas = _desktop.front_canvas()
    if canvas is None:
        return
    pixels = [_pixel(canvas, x, y) for x, y in path]
    held = MODIFIERS[f"B{button}"]
    canvas._point(Event("Motion", "", 0, *pixels[0]))
    canvas._point(Event("ButtonPress", str(button), 0, *pixels[0]))
    for pixel in pixels[1:]:
        canvas._point(Event("Motion", "", held, *pixel))
    canvas._point(Event("ButtonRelease", str(button), held, *pixels[-1]))


def _pixel(canvas: Canvas, x: float, y: float) -> tuple[int, int]:
    x_scale, y_scale = _turtles.scale(canvas)
    return round(x * x_scale - canvas.canvasx(0)), round(-y * y_scale - canvas.canvasy(0))


def press(key: str) -> None:
    *modifiers, keysym = KEYSYM_OF_SYMBOL.get(key, key).split("-")
    if keysym not in CHARACTER_OF_KEYSYM or any(name not in MODIFIERS for name in modifiers):
        raise ValueError(f"there is no key named {key!r}")
    if len(keysym) == 1 and keysym.isupper():
        modifiers.append("Shift")
    state = sum({MODIFIERS[name] for name in modifiers})
    for kind in ("KeyPress", "KeyRelease"):
        # Looked up twice, because the first callback may move the focus.
        target = _desktop.focus or _desktop.front_window()
        if target is not None:
            target._deliver(Event(kind, keysym, state))
