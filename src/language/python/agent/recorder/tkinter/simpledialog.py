"""Dialogs that ask for one value. The host answers them."""

from __future__ import annotations

from . import _desktop, _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Number = TypeVar("Number", int, float)


def askstring(title: object, prompt: object, **options: Any) -> str | None:
    answer = _host.ask(str(prompt))
    # Tk hands the focus to the dialog's parent, so a turtle program has to listen() again.
    _desktop.focus = options.get("parent")
    prefilled = options.get("initialvalue")
    return str(prefilled) if answer == "" and prefilled is not None else answer


def askinteger(title: object, prompt: object, **options: Any) -> int | None:
    return _ask_number(int, "a whole number", prompt, options)


def askfloat(title: object, prompt: object, **options: Any) -> float | None:
    return _ask_number(float, "a number", prompt, options)


def _ask_number(
    parse: Callable[[str], Number], wanted: str, prompt: object, options: dict[str, Any]
) -> Number | None:
    least, most = options.get("minvalue"), options.get("maxvalue")
    while (answer := askstring(None, prompt, **options)) is not None:
        try:
            number = parse(answer)
        except ValueError:
            _host.tell(f"That is not {wanted}.")
            continue
        if least is not None and number < least:
            _host.tell(f"The number must be at least {least}.")
        elif most is not None and number > most:
            _host.tell(f"The number must be at most {most}.")
        else:
            return number
    return None
