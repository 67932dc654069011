"""What every widget can do.

turtle's `ScrolledCanvas` is a frame that forwards to its canvas only the methods that frames lack.
So a method must be here exactly if tkinter has it on every widget.
"""

from __future__ import annotations

from . import _clock, _desktop, _host
from ._colors import hex_color
from ._errors import TclError
from ._events import Bindings, Event
from ._options import checked, distance, full_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

    from ._options import Options
    from ._windows import Tk, Window


def no_effect(*arguments: object, **keywords: object) -> None:
    """Stands in for a method whose effect no snapshot shows."""


class Misc:
    _DEFAULTS: ClassVar[Options] = {"background": "#d9d9d9", "cursor": "", "width": 0, "height": 0}

    tk: Tk
    _window: Window

    def __init__(self, master: Misc | None) -> None:
        self.master = master
        self._children: list[Misc] = []
        self._destroyed = False
        self._options = dict(self._DEFAULTS)
        self._bindings = Bindings()
        if master is not None:
            master._check_alive()
            master._children.append(self)
            self.tk = master.tk
            self._window = master._window

    def _check_alive(self) -> None:
        if self._destroyed:
            raise TclError(f'invalid command name ".!{type(self).__name__.lower()}"')

    def destroy(self) -> None:
        for child in self.winfo_children():
            child.destroy()
        self._destroyed = True
        if _desktop.focus is self:
            _desktop.focus = None

    def configure(self, cnf: Options | None = None, **options: Any) -> None:
        self._check_alive()
        self._apply(checked(cnf, options))

    config = configure

    def _apply(self, options: Options) -> None:
        self._options.update(options)

    def __setitem__(self, key: str, value: object) -> None:
        self.configure({key: value})

    def cget(self, key: str) -> Any:
        self._check_alive()
        return self._options.get(full_name(key), "")

    __getitem__ = cget

    def bind(
        self,
        sequence: str | None = None,
        func: Callable[[Event], object] | None = None,
        add: object = None,
    ) -> str:
        self._check_alive()
        return self._bindings.bind(sequence, func, add)

    def unbind(self, sequence: str, funcid: str | None = None) -> None:
        self._check_alive()
        self._bindings.unbind(sequence)

    def bind_all(
        self,
        sequence: str | None = None,
        func: Callable[[Event], object] | None = None,
        add: object = None,
    ) -> str:
        return self.tk._shared_bindings.bind(sequence, func, add)

    def unbind_all(self, sequence: str) -> None:
        self.tk._shared_bindings.unbind(sequence)

    def _deliver(self, event: Event) -> None:
        event.widget = self
        own = [] if self is self._window else [self._bindings]
        for bindings in (*own, self._window._bindings, self.tk._shared_bindings):
            if self._destroyed or bindings.fire(event):
                return

    def focus_set(self) -> None:
        self._check_alive()
        _desktop.focus = self

    focus = focus_force = focus_set

    def focus_get(self) -> Misc | None:
        return _desktop.focus

    def after(
        self, ms: int | str, func: Callable[..., object] | None = None, *args: object
    ) -> str | None:
        try:
            delay = ms if isinstance(ms, int) else 0 if ms == "idle" else int(str(ms))
        except ValueError:
            message = f'bad argument "{ms}": must be cancel, idle, info, or an integer'
            raise TclError(message) from None
        return None if func is None else _clock.schedule(self.tk, delay, func, args)

    def after_idle(self, func: Callable[..., object], *args: object) -> str | None:
        return self.after(0, func, *args)

    def after_cancel(self, id: str) -> None:
        _clock.cancel(id)

    def update(self) -> None:
        _clock.run_due()

    def mainloop(self, n: int = 0) -> None:
        _desktop.quitting = False
        _clock.run_due()
        if not self.tk._destroyed and not _desktop.quitting:
            _host.mainloop()

    def quit(self) -> None:
        _desktop.quitting = True

    def _size(self) -> tuple[int, int]:
        """The size asked for, or else that of the largest child."""
        own = (round(distance(self._options["width"])), round(distance(self._options["height"])))
        return max([own, *(child._size() for child in self._children)])

    def winfo_width(self) -> int:
        self._check_alive()
        return self._size()[0]

    def winfo_height(self) -> int:
        self._check_alive()
        return self._size()[1]

    winfo_reqwidth = winfo_width
    winfo_reqheight = winfo_height

    def winfo_screenwidth(self) -> int:
        return _desktop.WIDTH

    def winfo_screenheight(self) -> int:
        return _desktop.HEIGHT

    def winfo_x(self) -> int:
        return 0

    winfo_y = winfo_rootx = winfo_rooty = winfo_x

    def winfo_toplevel(self) -> Window:
        return self._window

    def winfo_children(self) -> list[Misc]:
        return [child for child in self._children if not child._destroyed]

    def winfo_exists(self) -> bool:
        return not self._destroyed

    def winfo_rgb(self, color: str) -> tuple[int, ...]:
        self._check_alive()
        return tuple(channel * 257 for channel in bytes.fromhex(hex_color(color)[1:]))

    bell = lift = tkraise = lower = grab_set = grab_release = update_idletasks = no_effect
    rowconfigure = columnconfigure = grid_rowconfigure = grid_columnconfigure = no_effect
    pack_propagate = grid_propagate = option_add = no_effect
