"""The one exception that Tk raises."""


class TclError(Exception):
    """Tk refused a call."""

    __module__ = "tkinter"  # Tracebacks should not name a private module.
