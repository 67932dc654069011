"""Message boxes. The host is told their text, or answers with the name of a button."""

from __future__ import annotations

from . import _host

ERROR, INFO, QUESTION, WARNING = "error", "info", "question", "warning"
ABORT, CANCEL, IGNORE, NO, OK, RETRY, YES = "abort", "cancel", "ignore", "no", "ok", "retry", "yes"


def showinfo(title: object = None, message: object = None, **options: object) -> str:
    _host.tell(_text(message, options))
    return OK


showwarning = showerror = showinfo


def askyesnocancel(title: object = None, message: object = None, **options: object) -> bool | None:
    answer = _host.ask(_text(message, options))
    button = CANCEL if answer is None else answer.strip().lower()
    # An empty answer is the Return key, which presses the first button.
    return None if button == CANCEL else button in ("", "y", YES, OK, RETRY)


def askyesno(title: object = None, message: object = None, **options: object) -> bool:
    return bool(askyesnocancel(title, message, **options))


askokcancel = askretrycancel = askyesno


def askquestion(title: object = None, message: object = None, **options: object) -> str:
    return YES if askyesno(title, message, **options) else NO


def _text(message: object, options: dict[str, object]) -> str:
    return "\n".join(str(part) for part in (message, options.get("detail")) if part is not None)
