"""Windows, and the widgets placed inside them."""

from __future__ import annotations

from . import _desktop
from ._callbacks import run_callback
from ._errors import TclError
from ._events import Bindings, Event
from ._widget import Misc, no_effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._options import Options


class Window(Misc):
    def __init__(self, master: Misc | None) -> None:
        super().__init__(master)
        self._window = self
        self._caption = "tk"
        self._fixed_size: tuple[int, int] | None = None
        self._on_close: Callable[[], object] = self.destroy

    def _check_alive(self) -> None:
        if self._destroyed:
            raise TclError('can\'t invoke "wm" command: application has been destroyed')

    def _size(self) -> tuple[int, int]:
        return self._fixed_size or max(super()._size(), (200, 200))

    def _ask_to_close(self) -> None:
        run_callback(self._on_close)

    def title(self, string: object = None) -> str:
        self._check_alive()
        if string is None:
            return self._caption
        self._caption = as_text(string)
        return ""

    def geometry(self, newGeometry: str | None = None) -> str:
        self._check_alive()
        if newGeometry is None:
            return "{}x{}+0+0".format(*self._size())
        size = newGeometry.replace("-", "+").partition("+")[0]
        if size:
            width, _, height = size.partition("x")
            if not (width.isdecimal() and height.isdecimal()):
                raise TclError(f'bad geometry specifier "{newGeometry}"')
            self._fixed_size = (max(int(width), 1), max(int(height), 1))
            event = Event("Configure")
            event.width, event.height = self._fixed_size
            self._deliver(event)
        return ""

    def protocol(self, name: str | None = None, func: Callable[[], object] | None = None) -> None:
        if name == "WM_DELETE_WINDOW" and func is not None:
            self._on_close = func

    wm_title = title
    wm_geometry = geometry
    wm_protocol = protocol
    attributes = wm_attributes = resizable = wm_resizable = minsize = maxsize = no_effect
    withdraw = iconify = deiconify = state = overrideredirect = transient = no_effect
    iconbitmap = wm_iconbitmap = iconphoto = wm_iconphoto = no_effect


class Tk(Window):
    def __init__(self, *arguments: object, **keywords: object) -> None:
        super().__init__(None)
        self.tk = self
        self._shared_bindings = Bindings()
        _desktop.roots.append(self)

    def destroy(self) -> None:
        self._check_alive()
        super().destroy()

    # turtle speaks Tcl directly on macOS, to bring its window to the front.
    call = no_effect


class Toplevel(Window):
    def __init__(self, master: Misc | None = None, cnf: Options | None = None, **options: Any):
        super().__init__(master or _desktop.default_root() or Tk())
        self.configure(cnf, **options)


class Widget(Misc):
    """Layout is modelled only so far that a stretched widget takes the size of its container."""

    def __init__(self, master: Misc | None = None, cnf: Options | None = None, **options: Any):
        super().__init__(master or _desktop.default_root() or Tk())
        self._container: Misc | None = None
        self._padding = 0
        Misc.configure(self, cnf, **options)

    def _size(self) -> tuple[int, int]:
        if self._container is None or self._window._fixed_size is None:
            return super()._size()
        width, height = self._container._size()
        return max(width - 2 * self._padding, 1), max(height - 2 * self._padding, 1)

    def pack(self, cnf: Options | None = None, **options: Any) -> None:
        if options.get("expand") and options.get("fill") == "both" and self.master is self._window:
            self._container = self.master

    def grid(self, cnf: Options | None = None, **options: Any) -> None:
        if "in_" in options and set(options.get("sticky", "")) == set("news"):
            self._container = options["in_"]
            self._padding = options.get("padx", 0)

    pack_configure = pack
    grid_configure = grid
    place = pack_forget = grid_forget = grid_remove = place_forget = no_effect


def mainloop(n: int = 0) -> None:
    root = _desktop.default_root()
    if root is None:
        raise RuntimeError("there is no window whose event loop could run")
    root.mainloop()


def as_text(value: object) -> str:
    """The text that Tk shows for a value: a sequence becomes a Tcl list."""
    if not isinstance(value, (tuple, list)):
        return str(value)
    words = map(as_text, value)
    return " ".join(word if word.split() == [word] else f"{{{word}}}" for word in words)
