"""Watches which files a checker reads, and warns gradelark before it changes the spec's."""

from __future__ import annotations

import os
import sys

from gradelark import _channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# What follows these happens where it cannot be watched.
UNSEEN = ("os.exec", "os.fork", "os.posix_spawn", "os.system", "socket.connect", "subprocess.Popen")
# For each event that changes files, which of its arguments name them.
CHANGES = {
    "os.link": [1],
    "os.remove": [0],
    "os.rename": [0, 1],
    "os.rmdir": [0],
    "os.symlink": [1],
    "os.truncate": [0],
    "shutil.rmtree": [0],
}


class Watcher:
    def __init__(self, folder: str, ignored: list[str]) -> None:
        """`ignored` holds the folders of Python's libraries, and that for temporary files."""
        self._folder = os.path.realpath(folder)
        self._ignored = [os.path.join(os.path.realpath(path), "") for path in ignored]
        self._read: set[str] = set()
        self._changed: set[str] = set()
        self._has_unseen = False
        self._is_busy = False
        sys.addaudithook(self._on_event)
        sys.meta_path.append(self)
        # Asking whether a file exists raises no event.
        for name in ("access", "lstat", "stat"):
            vars(os)[name] = self._noting(getattr(os, name))

    def report(self) -> dict[str, object]:
        """The paths are relative to the spec. That of a folder which was listed ends in a slash."""
        for module in list(sys.modules.values()):
            self._note(getattr(module, "__dict__", {}).get("__file__"))
        paths, self._read = sorted(self._read), set()
        return {"paths": paths, "has_unseen": self._has_unseen}

    def find_spec(self, name: str, path: Any = None, target: object = None) -> None:
        """Only an import that fails gets this far. It would succeed once its file was there."""
        for folder in path or sys.path:
            self._note(os.path.join(folder, name.rpartition(".")[2] + ".py"))

    def _noting(self, function: Callable[..., object]) -> Callable[..., object]:
        def noted(path: Any, *arguments: object, **keywords: object) -> object:
            self._note(path)
            return function(path, *arguments, **keywords)

        return noted

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(arguments[0], is_changed=bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            if name.startswith("file:"):
                from urllib.parse import unquote, urlsplit

                name = unquote(urlsplit(name).path)
            self._note(name, is_changed=True)
        elif event == "os.mkdir":
            self._note(arguments[0], is_changed=not os.path.exists(arguments[0]))
        elif event in CHANGES:
            for index in CHANGES[event]:
                self._note(arguments[index], is_changed=True)
        elif event in ("os.listdir", "os.scandir"):
            # An import lists folders too, but depends only on what it finds.
            if "importlib" not in sys._getframe(1).f_code.co_filename:
                self._note(arguments[0] or ".", ending="/")
        elif event in UNSEEN:
            self._has_unseen = True

    def _note(self, path: object, *, is_changed: bool = False, ending: str = "") -> None:
        if self._is_busy or not isinstance(path, (str, bytes, os.PathLike)):
            return
        self._is_busy = True
        try:
            parent, name = os.path.split(os.fsdecode(path))
            real = os.path.normpath(os.path.join(os.path.realpath(parent), name))
        except ValueError:
            return  # No file has such a name.
        finally:
            self._is_busy = False
        # Either may lie inside the other, so the nearer one decides.
        own = os.path.join(self._folder, "")
        around = [folder for folder in (*self._ignored, own) if (real + os.sep).startswith(folder)]
        nearest = max(around, key=len, default=None)
        if "__pycache__" in real or nearest not in (own, None):
            return
        is_near = os.path.splitdrive(real)[0] == os.path.splitdrive(own)[0]
        relative = os.path.relpath(real, own).replace(os.sep, "/") if is_near else real
        self._read.add(relative + ending)
        if is_changed and nearest == own and relative not in self._changed:
            self._changed.add(relative)
            _channel.send("changing", path=relative)
            _channel.receive()
