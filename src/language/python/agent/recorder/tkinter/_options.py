"""Checks option values as Tk does, so that a program which fails there fails here."""

from __future__ import annotations

from ._colors import hex_color
from ._errors import TclError
from ._fonts import parse_font
from ._names import CURSORS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Options = dict[str, Any]

_ABBREVIATIONS = {"bg": "background", "fg": "foreground", "bd": "borderwidth", "in_": "in"}
_PIXELS_IN = {"i": 96.0, "c": 96 / 2.54, "m": 96 / 25.4, "p": 96 / 72}
_ANCHORS = ("n", "ne", "e", "se", "s", "sw", "w", "nw", "center")


def full_name(name: str) -> str:
    return _ABBREVIATIONS.get(name, name)


def checked(given: Options | None, keywords: Options) -> Options:
    """The options under their full names, without those that are `None`."""
    options = {}
    for name, value in ({**given, **keywords} if given else keywords).items():
        if value is not None:
            name = _ABBREVIATIONS.get(name, name)
            if name in _CHECKS:
                _CHECKS[name](value)
            options[name] = value
    return options


def distance(value: Any) -> float:
    """A screen distance in pixels."""
    try:
        if isinstance(value, str) and value[-1:] in _PIXELS_IN:
            return float(value[:-1]) * _PIXELS_IN[value[-1]]
        return float(value)
    except (TypeError, ValueError):
        raise TclError(f'bad screen distance "{value}"') from None


def _check_size(value: object) -> None:
    if not distance(value) >= 0:
        raise TclError(f'bad screen distance "{value}"')


def _check_paint(color: object) -> None:
    if color != "":
        hex_color(color)


def _check_cursor(cursor: object) -> None:
    name, *colors = str(cursor).split() or ["none"]
    if name not in CURSORS or len(colors) > 2:
        raise TclError(f'bad cursor spec "{cursor}"')
    for color in colors:
        hex_color(color)


def _check_anchor(anchor: object) -> None:
    if anchor not in _ANCHORS:
        raise TclError(f'bad anchor position "{anchor}"')


_CHECKS: dict[str, Callable[[Any], object]] = {
    "anchor": _check_anchor,
    "background": hex_color,
    "cursor": _check_cursor,
    "fill": _check_paint,
    "font": parse_font,
    "foreground": hex_color,
    "height": _check_size,
    "outline": _check_paint,
    "width": _check_size,
}
