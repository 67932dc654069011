"""File dialogs. The host answers with a path."""

from __future__ import annotations

from . import _host


def askopenfilename(**options: object) -> str:
    return _host.ask(str(options.get("title", "File name"))) or ""


asksaveasfilename = askdirectory = askopenfilename
