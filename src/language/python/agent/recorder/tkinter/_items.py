"""One thing on a canvas, and the room that it takes. Coordinates are pixels, with y down."""

from __future__ import annotations

import math

from ._errors import TclError
from ._fonts import parse_font
from ._options import distance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ._options import Options

    Point = tuple[float, float]

_OUTLINED: Options = {"fill": "", "outline": "black", "width": 1}
_DEFAULTS: dict[str, Options] = {
    "arc": {**_OUTLINED, "start": 0, "extent": 90, "style": "pieslice"},
    "image": {"anchor": "center", "image": ""},
    "line": {"fill": "black", "width": 1, "capstyle": "butt"},
    "oval": _OUTLINED,
    "polygon": {"fill": "black", "outline": "", "width": 1},
    "rectangle": _OUTLINED,
    "text": {"anchor": "center", "fill": "black", "font": ("Helvetica", 10), "text": ""},
    "window": {"anchor": "center"},
}
_ANCHORED = ("image", "text", "window")
_DEGREES_PER_STEP = 5
_CLOSE_ENOUGH = 1.0


def flatten(values: Iterable[Any]) -> list[float]:
    try:
        return list(map(float, values))
    except (TypeError, ValueError):
        numbers: list[float] = []
        for value in values:
            numbers += flatten(value) if isinstance(value, (tuple, list)) else [distance(value)]
        return numbers


class Item:
    __slots__ = ("coordinates", "kind", "options", "tags")

    def __init__(self, kind: str, coordinates: list[float], options: Options) -> None:
        self.kind = kind
        self.tags: list[str] = []
        self.options = dict(_DEFAULTS[kind])
        self.place(coordinates)
        self.configure(options)

    def place(self, coordinates: list[float]) -> None:
        count = len(coordinates)
        if self.kind == "line":
            fits = count >= 4
        else:
            fits = self.kind == "polygon" or count == (2 if self.kind in _ANCHORED else 4)
        if count % 2 or not fits:
            raise TclError(f"wrong # coordinates: got {count} for a {self.kind}")
        self.coordinates = coordinates

    def configure(self, options: Options) -> None:
        self.options.update(options)
        if "tags" in options or "tag" in options:
            tags = options.get("tags", options.get("tag"))
            self.tags = (
                list(map(str, tags)) if isinstance(tags, (tuple, list)) else str(tags).split()
            )

    def is_hidden(self) -> bool:
        return self.options.get("state") == "hidden"

    def is_closed(self) -> bool:
        return self.kind != "line" and not (self.kind == "arc" and self.options["style"] == "arc")

    def pen_width(self) -> float:
        return 0 if self.kind in _ANCHORED else max(distance(self.options["width"]), 1)

    def outline(self) -> list[Point]:
        points = list(zip(self.coordinates[::2], self.coordinates[1::2]))
        if self.kind in ("line", "polygon"):
            return points
        if self.kind in ("oval", "arc"):
            return self._ellipse()
        (left, top), (right, bottom) = points if self.kind == "rectangle" else self._anchored_box()
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def _ellipse(self) -> list[Point]:
        left, top, right, bottom = self.coordinates
        x, y = (left + right) / 2, (top + bottom) / 2
        start, extent = float(self.options.get("start", 0)), 360.0
        if self.kind == "arc":
            extent = math.fmod(float(self.options["extent"]), 360)
        steps = max(math.ceil(abs(extent) / _DEGREES_PER_STEP), 1)
        angles = (math.radians(start + extent * step / steps) for step in range(steps + 1))
        rim = [(x + abs(left - x) * math.cos(a), y - abs(top - y) * math.sin(a)) for a in angles]
        return [(x, y), *rim] if self.options.get("style") == "pieslice" else rim

    def _anchored_box(self) -> list[Point]:
        width = height = 0
        if self.kind == "text":
            typeface = parse_font(self.options["font"])
            lines = str(self.options["text"]).split("\n")
            width = max(map(typeface.measure, lines))
            height = typeface.line_height() * len(lines)
        elif self.options.get("image"):
            width, height = self.options["image"].width(), self.options["image"].height()
        sides = self.options["anchor"].replace("center", "")
        x, y = self.coordinates
        left = x - (0 if "w" in sides else width if "e" in sides else width / 2)
        top = y - (0 if "n" in sides else height if "s" in sides else height / 2)
        return [(left, top), (left + width, top + height)]

    def is_hit(self, x: float, y: float) -> bool:
        if self.is_hidden() or (self.kind == "image" and not self.options["image"]):
            return False
        points = self.outline()
        edges = list(zip(points, points[1:] + (points[:1] if self.is_closed() else [])))
        # Tk counts the inside of a polygon even when it is not filled.
        is_solid = self.kind in ("polygon", *_ANCHORED) or self.options["fill"]
        if self.is_closed() and is_solid and _encloses(edges, x, y):
            return True
        reach = self.pen_width() / 2 + _CLOSE_ENOUGH
        return any(_distance_to_edge(start, end, x, y) <= reach for start, end in edges)


def _encloses(edges: list[tuple[Point, Point]], x: float, y: float) -> bool:
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in edges
    )
    return crossings % 2 == 1


def _distance_to_edge(start: Point, end: Point, x: float, y: float) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y = x - start[0], y - start[1]
    along = min(max((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(x - along * dx, y - along * dy)
