"""Lets gradelark play the user of a turtle window, through the recording `tkinter`."""

from __future__ import annotations

import sys

from . import console, draws, endings, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_SNAPSHOT = 3 << 20

is_watched = False
_host: Any = None
_failures: list[wire.Message] = []


def install() -> None:
    vars(sys)["_connect_tkinter"] = _connect


def _connect(host: Any) -> None:
    """The recorder calls this when it is imported."""
    global _host
    _host = host
    host.mainloop, host.ask, host.tell, host.failed = _mainloop, _ask, print, _failed


def _ask(prompt: str) -> str | None:
    """A dialog is a prompt and a line of input, so that a transcript can answer it."""
    print(prompt, end=" ")
    return console.read_line(prompt + " ")


def _failed(error: BaseException) -> None:
    if isinstance(error, console.NoInput):
        raise error
    _failures.append(endings.describe(error))


def show() -> None:
    snapshot = _host.snapshot() if is_watched and _host else None
    if snapshot:
        wire.send("drawn", window=snapshot if len(wire.encode(snapshot)) < MAX_SNAPSHOT else None)


def _mainloop() -> None:
    while _failures or not _host.closed():
        show()
        console.flush()
        failure = _failures[0] if _failures else None
        _failures.clear()
        wire.send("event_loop", failure=failure, draws=draws.report())
        request = wire.receive()
        draws.follow(request["script"])
        if request["operation"] != "event":
            raise console.NoInput
        (action, arguments), *_ = request["event"].items()
        if action == "leave":
            return
        try:
            getattr(_host, action)(**arguments)
        except ValueError:
            pass  # No keyboard has such a key.
