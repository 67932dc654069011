"""All that the host needs in order to play the user of a program's window.

The host replaces `mainloop`, `ask`, `tell` and `failed`, and calls the functions. Events sent while
no window is open are dropped. A `SystemExit` in a callback passes through to the caller.
"""

from __future__ import annotations

import sys

from . import _clock, _desktop, _input, _snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def _do_nothing(*arguments: object) -> None:
    return None


def _print_traceback(error: BaseException) -> None:
    sys.excepthook(type(error), error, error.__traceback__)


#: The program entered its event loop. Send events from here, and return once `closed()` is true.
mainloop: Callable[[], None] = _do_nothing
#: A dialog needs an answer to this prompt. `None` cancels it.
ask: Callable[[str], str | None] = _do_nothing
#: A message box shows this text.
tell: Callable[[str], None] = _do_nothing
#: A callback raised. The event loop goes on, unless this raises too.
failed: Callable[[BaseException], None] = _print_traceback


def click(x: float, y: float, button: int = 1) -> None:
    """Press and release a button on the pixel nearest to a point in the program's coordinates."""
    drag([(x, y)], button)


def drag(path: Sequence[Sequence[float]], button: int = 1) -> None:
    """Press a button on the first point, move through the others and release it on the last."""
    _input.drag(path, button)
    _clock.run_due()


def press(keysym: str) -> None:
    """Press and release a key, such as "x", "X", "Up", "+" or "Control-s".

    Raises `ValueError` if there is no such key.
    """
    _input.press(keysym)
    _clock.run_due()


def advance(milliseconds: float) -> None:
    """Let time pass, running the timers that fall due."""
    _clock.advance(milliseconds)


def close() -> None:
    """Press the window's close button."""
    window = _desktop.front_window()
    if window is not None and not window._destroyed:
        window._ask_to_close()


def closed() -> bool:
    """Whether the event loop is over: the window is gone, or the program called `quit`."""
    window = _desktop.front_window()
    return window is not None and (window._destroyed or _desktop.quitting)


def snapshot() -> dict[str, object] | None:
    """What the window shows, or last showed. `None` if none was ever opened."""
    return _snapshot.take()


# A host that did not import this itself can ask to be told when the program does.
getattr(sys, "_connect_tkinter", _do_nothing)(sys.modules[__name__])
