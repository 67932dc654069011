"""Calls into the program, whose errors must not stop the event loop."""

from __future__ import annotations

from . import _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def run_callback(callback: Callable[..., object], *arguments: object) -> object:
    try:
        return callback(*arguments)
    except SystemExit:
        raise
    except BaseException as error:  # noqa: BLE001 - tkinter catches everything too.
        _host.failed(error)
        return None
