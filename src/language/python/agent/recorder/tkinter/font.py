"""Named fonts. An item keeps the look that its font has when the snapshot is taken."""

from __future__ import annotations

from ._fonts import parse_font

NORMAL, ROMAN, BOLD, ITALIC = "normal", "roman", "bold", "italic"


class Font:
    def __init__(
        self, root: object = None, font: object = None, name: object = None, **options: object
    ) -> None:
        base = parse_font(font or ("Helvetica", 10))
        self._options: dict[str, object] = {
            "family": base.family,
            "size": round(base.points),
            "weight": BOLD if base.bold else NORMAL,
            "slant": ITALIC if base.italic else ROMAN,
            **options,
        }

    def __str__(self) -> str:
        return "{{{family}}} {size} {weight} {slant}".format_map(self._options)

    def configure(self, **options: object) -> None:
        self._options.update(options)

    config = configure

    def actual(self, option: str | None = None) -> object:
        return dict(self._options) if option is None else self._options[option]

    cget = __getitem__ = actual

    def measure(self, text: str, displayof: object = None) -> int:
        return parse_font(self).measure(text)

    def metrics(self, *names: str) -> int | dict[str, int]:
        height = parse_font(self).line_height()
        descent = height // 5
        metrics = {"ascent": height - descent, "descent": descent, "linespace": height, "fixed": 0}
        return metrics[names[0]] if names else metrics


def families(root: object = None, displayof: object = None) -> tuple[str, ...]:
    return ("Arial", "Courier", "Helvetica", "Times")


def nametofont(name: str, root: object = None) -> Font:
    return Font()
