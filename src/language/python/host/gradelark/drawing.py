"""A checker's view of a turtle window."""

from __future__ import annotations

from . import _channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Point = tuple[float, float]


class Shape:
    """One thing in a drawing, in the program's own coordinates, however it was drawn.

    Only the fields that belong to its `kind` are set.
    """

    kind: str
    """One of "segment", "circle", "arc", "polygon", "curve", "dot" or "text"."""
    color: str | None
    width: float
    fill: str | None
    start: Point
    end: Point
    center: Point
    radius: float
    start_angle: float
    extent: float
    points: list[Point]
    closed: bool
    at: Point
    text: str
    size: float
    anchor: str

    def __init__(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            if name == "points":
                value = [tuple(point) for point in value]
            setattr(self, name, tuple(value) if name in ("start", "end", "center", "at") else value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"Shape({vars(self)})"


class Drawing:
    """What a window showed at one moment."""

    def __init__(self, run: int) -> None:
        seen = _channel.ask("look", run=run)
        self.shapes = [Shape(fields) for fields in seen["shapes"]]
        self.title: str = seen["title"]
        self.cursor: str = seen["cursor"]
        """Tk's name for the mouse cursor, or "" for the usual one."""
        self.background: str = seen["background"]
        self.size: tuple[int, int] = tuple(seen["size"])
        """In pixels."""
        self.scale: Point = tuple(seen["scale"])
        """Pixels to one of the program's units, rightward and upward."""
        self.center: Point = tuple(seen["center"])
        self.listening: bool = seen["listening"]
        """Whether keys reach the program, as they do after `listen()`."""
        self.closed: bool = seen["closed"]
