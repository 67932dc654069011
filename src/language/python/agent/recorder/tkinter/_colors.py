"""Reads Tk's ways of writing a colour."""

from __future__ import annotations

from ._color_names import COLOR_NAMES
from ._errors import TclError

_HEX_DIGITS = frozenset("0123456789abcdef")
_BY_NAME = {
    spelling: f"#{entry[-6:]}"
    for entry in COLOR_NAMES.split()
    for spelling in (entry[:-7].replace("_", ""), entry[:-7].replace("_", " "))
}


def hex_color(color: object) -> str:
    """The colour as #rrggbb."""
    text = str(color).lower()
    if not text.startswith("#"):
        named = _BY_NAME.get(text.replace("grey", "gray"))
        if named is None:
            raise TclError(f'unknown color name "{color}"')
        return named
    digits = text[1:]
    if len(digits) not in (3, 6, 9, 12) or not _HEX_DIGITS.issuperset(digits):
        raise TclError(f'invalid color name "{color}"')
    if len(digits) == 6:
        return text
    step = len(digits) // 3
    return "#" + "".join((digits[at : at + step] * 2)[:2] for at in (0, step, 2 * step))
