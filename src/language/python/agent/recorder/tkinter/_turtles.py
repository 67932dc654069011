"""All that depends on the private parts of the standard turtle module."""

from __future__ import annotations

import sys

from . import _clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._canvas import Canvas


def adapt() -> None:
    """Make turtle skip its animation, and tell each canvas which screen draws on it."""
    turtle: Any = sys.modules.get("turtle")
    if not hasattr(turtle, "TurtleScreenBase") or hasattr(turtle, "_adapted"):
        return
    turtle._adapted = True
    turtle.RawTurtle._goto = _in_one_frame(turtle.RawTurtle._goto)
    turtle.RawTurtle._rotate = _in_one_frame(turtle.RawTurtle._rotate)
    turtle.RawTurtle._undogoto = _in_one_frame(turtle.RawTurtle._undogoto)
    # A screen sets its background while it is being built, and seldom afterwards.
    turtle.TurtleScreenBase._bgcolor = _claiming_its_canvas(turtle.TurtleScreenBase._bgcolor)


def _in_one_frame(move: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    def move_at_once(turtle: Any, target: Any) -> None:
        # A timer that is due runs between two frames, and could see the turtle on its way.
        if _clock.is_due():
            move(turtle, target)
            return
        speed, turtle._speed = turtle._speed, 0
        try:
            move(turtle, target)
        finally:
            turtle._speed = speed

    return move_at_once


def _claiming_its_canvas(bgcolor: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def claim(screen: Any, color: Any = None) -> Any:
        getattr(screen.cv, "_canvas", screen.cv)._screen = screen
        return bgcolor(screen, color)

    return claim


def scale(canvas: Canvas) -> tuple[float, float]:
    """Pixels to one of the program's units, rightward and upward."""
    screen = canvas._screen
    return (1.0, 1.0) if screen is None else (screen.xscale or 1.0, screen.yscale or 1.0)


def cursor_items(canvas: Canvas) -> set[int]:
    """The items that show the turtles themselves."""
    shapes = [turtle.turtle._item for turtle in _turtles_on(canvas)]
    return {id for shape in shapes for id in (shape if isinstance(shape, list) else [shape])}


def drawn_items(canvas: Canvas) -> set[int]:
    """The items that turtles drew or wrote."""
    return {id for turtle in _turtles_on(canvas) for id in turtle.items}


def _turtles_on(canvas: Canvas) -> list[Any]:
    return [] if canvas._screen is None else list(canvas._screen._turtles)
