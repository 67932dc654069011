"""Describes a window as plain data, in the program's own coordinates."""

from __future__ import annotations

import math

from . import _desktop, _turtles
from ._colors import hex_color
from ._fonts import parse_font

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._canvas import Canvas
    from ._items import Item
    from ._widget import Misc

    Data = dict[str, object]

_DECIMALS_OF_A_PIXEL = 6
#: turtle writes this many pixels to the left of where it stands.
_TEXT_NUDGE = 1


def take() -> Data | None:
    canvas = _desktop.front_canvas()
    if canvas is None:
        window = _desktop.front_window()
        return None if window is None else _describe_widget(window)
    picture = _describe_canvas(canvas)
    # After bye(), any turtle call opens a blank window, which must not replace the picture.
    for earlier in reversed(_desktop.canvases):
        if earlier._destroyed and not picture["items"]:
            last_picture = _describe_canvas(earlier)
            if last_picture["items"]:
                return last_picture
    return picture


def _describe_widget(widget: Misc) -> Data:
    window = widget.winfo_toplevel()
    width, height = window._size()
    return {
        "title": _encodable(window._caption),
        "cursor": _cursor_over(widget),
        "width": width,
        "height": height,
        "background": hex_color(widget._options["background"]),
        "closed": widget._destroyed,
        "listening": _desktop.focus is widget,
        "scale": [1.0, 1.0],
        "center": [0.0, 0.0],
        "items": [],
    }


def _describe_canvas(canvas: Canvas) -> Data:
    units = _Units(*_turtles.scale(canvas))
    cursors = _turtles.cursor_items(canvas)
    by_turtles = _turtles.drawn_items(canvas)
    items = [
        _describe_text(item, units, _TEXT_NUDGE if id in by_turtles else 0)
        if item.kind == "text"
        else _describe_figure(item, units)
        for id, item in canvas._items.items()
        if id not in cursors
        and item.kind not in ("image", "window")
        and not item.is_hidden()
        and all(map(math.isfinite, item.coordinates))
    ]
    return {
        **_describe_widget(canvas),
        "scale": [units.x_scale, units.y_scale],
        "center": units.point(*canvas._center()),
        "items": [item for item in items if item is not None],
    }


class _Units:
    def __init__(self, x_scale: float, y_scale: float) -> None:
        self.x_scale = x_scale
        self.y_scale = y_scale
        largest = max(abs(x_scale), abs(y_scale))
        self._decimals = _DECIMALS_OF_A_PIXEL + math.ceil(math.log10(largest))

    def point(self, x: float, y: float) -> list[float]:
        # Adding zero turns -0.0 into 0.0.
        return [
            round(x / self.x_scale, self._decimals) + 0.0,
            round(-y / self.y_scale, self._decimals) + 0.0,
        ]


def _describe_text(item: Item, units: _Units, nudge: int) -> Data | None:
    text, color = str(item.options["text"]), _paint(item, "fill")
    if color is None or not text.strip():
        return None
    typeface = parse_font(item.options["font"])
    x, y = item.coordinates
    return {
        "kind": "text",
        "at": units.point(x + nudge, y),
        "text": _encodable(text),
        "color": color,
        "font": _encodable(typeface.family),
        "size": typeface.points,
        "bold": typeface.bold,
        "italic": typeface.italic,
        "anchor": item.options["anchor"],
    }


def _describe_figure(item: Item, units: _Units) -> Data | None:
    fill = _paint(item, "fill") if item.is_closed() else None
    pen = _paint(item, "fill" if item.kind == "line" else "outline")
    if fill is None and pen is None:
        return None
    points: list[list[float]] = []
    for x, y in item.outline():
        point = units.point(x, y)
        if not points or point != points[-1]:
            points.append(point)
    width = item.pen_width()
    if len(points) < 2:
        if item.options.get("capstyle") != "round":
            return None
        return {"kind": "dot", "at": points[0], "diameter": width, "color": pen}
    if not item.is_closed():
        return {"kind": "line", "points": points, "color": pen, "width": width}
    if points[0] == points[-1]:
        points.pop()
    return {"kind": "polygon", "points": points, "fill": fill, "outline": pen, "width": width}


def _paint(item: Item, option: str) -> str | None:
    color = item.options[option]
    return hex_color(color) if color else None


def _cursor_over(widget: Misc | None) -> str:
    """A widget with no cursor of its own shows that of its parent."""
    while widget is not None:
        words = str(widget._options["cursor"]).split()
        if words:
            return words[0]
        widget = widget.master
    return ""


def _encodable(text: str) -> str:
    """Strict JSON readers refuse a lone surrogate."""
    return text.encode("utf-8", "replace").decode()
