"""Which part of a canvas its widget shows."""

from __future__ import annotations

from ._items import flatten
from ._options import distance
from ._widget import no_effect
from ._windows import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from ._options import Options

_X, _Y = 0, 1


class Viewport(Widget):
    _DEFAULTS: ClassVar[Options] = {
        **Widget._DEFAULTS,
        "width": 378,
        "height": 265,
        "borderwidth": 0,
        "highlightthickness": 1,
    }

    #: The canvas coordinates of the widget's top left pixel.
    _origin = (0, 0)
    _region: list[float] | None = None

    def _apply(self, options: Options) -> None:
        super()._apply(options)
        if "scrollregion" in options:
            region = options["scrollregion"]
            self._region = flatten(region.split() if isinstance(region, str) else region) or None
            self._scroll(_X, self._origin[_X])
            self._scroll(_Y, self._origin[_Y])

    def _inset(self) -> int:
        border, highlight = self._options["borderwidth"], self._options["highlightthickness"]
        return round(distance(border) + distance(highlight))

    def _center(self) -> tuple[float, float]:
        left, top, right, bottom = self._region or (0, 0, *self._size())
        return (left + right) / 2, (top + bottom) / 2

    def _scroll(self, axis: int, origin: int) -> None:
        """Move the view, then slide it to show as little beyond the scroll region as it can."""
        if self._region is None:
            return
        hidden_before = origin + self._inset() - round(self._region[axis])
        hidden_after = round(self._region[axis + 2]) - (origin + self._size()[axis] - self._inset())
        if hidden_before < 0 < hidden_after:
            origin += min(-hidden_before, hidden_after)
        elif hidden_after < 0 < hidden_before:
            origin -= min(hidden_before, -hidden_after)
        self._origin = (origin, self._origin[_Y]) if axis == _X else (self._origin[_X], origin)

    def _scroll_to_fraction(self, axis: int, fraction: float) -> None:
        if self._region is not None:
            start, end = round(self._region[axis]), round(self._region[axis + 2])
            self._scroll(axis, start - self._inset() + int(fraction * (end - start) + 0.5))

    def xview_moveto(self, fraction: float) -> None:
        self._scroll_to_fraction(_X, fraction)

    def yview_moveto(self, fraction: float) -> None:
        self._scroll_to_fraction(_Y, fraction)

    def canvasx(self, screenx: float, gridspacing: object = None) -> float:
        return float(round(screenx) + self._origin[_X])

    def canvasy(self, screeny: float, gridspacing: object = None) -> float:
        return float(round(screeny) + self._origin[_Y])

    xview = yview = xview_scroll = yview_scroll = no_effect
