"""The imaginary screen: its windows, and which widget has the keyboard."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._canvas import Canvas
    from ._widget import Misc
    from ._windows import Tk, Window

WIDTH = 1920
HEIGHT = 1080

roots: list[Tk] = []
canvases: list[Canvas] = []
focus: Misc | None = None
quitting = False


def front_canvas() -> Canvas | None:
    """The newest canvas that a turtle draws on, or else the newest of all."""
    candidates = [canvas for canvas in canvases if canvas._screen is not None] or canvases
    return candidates[-1] if candidates else None


def front_window() -> Window | None:
    canvas = front_canvas()
    if canvas is not None:
        return canvas.winfo_toplevel()
    return roots[-1] if roots else None


def default_root() -> Tk | None:
    return next((root for root in roots if not root._destroyed), None)
