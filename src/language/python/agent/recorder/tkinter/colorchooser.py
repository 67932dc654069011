"""The colour dialog. The host answers with a colour's name or digits."""

from __future__ import annotations

from . import _host
from ._colors import hex_color


def askcolor(color: object = None, **options: object) -> tuple[tuple[int, ...] | None, str | None]:
    answer = _host.ask(str(options.get("title", "Color")))
    if not answer:
        return None, None
    chosen = hex_color(answer)
    return tuple(bytes.fromhex(chosen[1:])), chosen
