"""Reads font descriptions and estimates how much room a text takes."""

from __future__ import annotations

from ._errors import TclError

PIXELS_PER_POINT = 96 / 72
_DEFAULT_POINTS = 12
_STYLES = ("normal", "bold", "roman", "italic", "underline", "overstrike")

# Rough widths in ems. Real ones differ between machines, so no program can rely on them.
_USUAL_WIDTH = 0.55
_CAPITAL_WIDTH = 0.69
_FIXED_WIDTH = 0.6
_UNUSUAL_WIDTHS = {
    **dict.fromkeys("ijl'|", 0.22),
    **dict.fromkeys(" !,./:;I[\\]ft()-r", 0.29),
    **dict.fromkeys("%@MWm", 0.87),
}


class Typeface:
    def __init__(self, family: str, size: int, styles: list[str]) -> None:
        self.family = family
        # Tk reads a negative size as pixels.
        self.points = -size / PIXELS_PER_POINT if size < 0 else size or _DEFAULT_POINTS
        self.bold = "bold" in styles
        self.italic = "italic" in styles

    def line_height(self) -> int:
        return round(self.points * PIXELS_PER_POINT * 1.18)

    def measure(self, line: str) -> int:
        if any(word in self.family.lower() for word in ("courier", "mono", "consol", "fixed")):
            ems = len(line) * _FIXED_WIDTH
        else:
            ems = sum(map(_width_in_ems, line)) * (1.06 if self.bold else 1)
        return round(ems * self.points * PIXELS_PER_POINT)


def _width_in_ems(character: str) -> float:
    return _UNUSUAL_WIDTHS.get(character, _CAPITAL_WIDTH if character.isupper() else _USUAL_WIDTH)


def parse_font(font: object) -> Typeface:
    fields = [str(part) for part in font] if isinstance(font, (tuple, list)) else _split(str(font))
    if not fields:
        raise TclError('font "" doesn\'t exist')
    try:
        size = int(fields[1]) if len(fields) > 1 else 0
    except ValueError:
        raise TclError(f'expected integer but got "{fields[1]}"') from None
    styles = " ".join(fields[2:]).split()
    for style in styles:
        if style not in _STYLES:
            raise TclError(f'unknown font style "{style}"')
    return Typeface(fields[0], size, styles)


def _split(description: str) -> list[str]:
    closing_quote = {"{": "}", '"': '"'}.get(description[:1])
    if closing_quote is None:
        return description.split()
    family, _, rest = description[1:].partition(closing_quote)
    return [family, *rest.split()]
