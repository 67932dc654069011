"""Standard input that asks gradelark for a line only when the program really waits for one."""

from __future__ import annotations

import builtins
import io
import sys

from . import draws, endings, wire
from .builtin import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_real_input = builtins.input
_real_stdout, _real_stderr = sys.stdout, sys.stderr
_prompt = ""


class NoInput(BaseException):
    """Ends code that waits for something that will not come."""


def read_line(prompt: str) -> str | None:
    """`None` is the end of input."""
    flush()
    wire.send("read", prompt=prompt, frames=endings.current_frames(), draws=draws.report())
    answer = wire.receive()
    draws.follow(answer["script"])
    if answer["abandon"]:
        raise NoInput
    line: str | None = answer["line"]
    return line


class Keyboard(io.RawIOBase):
    name = "<stdin>"
    unread = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self.unread:
            line = read_line(_prompt)
            self.unread = b"" if line is None else line.encode() + b"\n"
        taken, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(taken)] = taken
        return len(taken)


def _input(*arguments: object, **keywords: object) -> str:
    global _prompt
    _prompt = arguments[0][:2000] if arguments and type(arguments[0]) is str else ""
    try:
        return _real_input(*arguments, **keywords)
    finally:
        _prompt = ""


def install() -> None:
    vars(builtins)["input"] = BuiltIn("input", _input)
    _open_stdin()


def reopen() -> None:
    """`exit()` closes standard input, and later steps may still need it."""
    if getattr(sys.stdin, "closed", False):
        _open_stdin()


def _open_stdin() -> None:
    stdin = io.TextIOWrapper(io.BufferedReader(Keyboard()), "utf-8", "surrogateescape")
    vars(sys).update(stdin=stdin, __stdin__=stdin)


def flush() -> None:
    for stream in (sys.stdout, _real_stdout, _real_stderr):
        try:
            stream.flush()
        except Exception:
            pass  # The student closed or replaced it.
