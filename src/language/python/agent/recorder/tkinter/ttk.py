"""Themed widgets, which differ from the plain ones only in looks."""

from ._controls import Button, Checkbutton, Entry, Frame, Label, Radiobutton, Scale, Scrollbar

__all__ = ["Button", "Checkbutton", "Entry", "Frame", "Label", "Radiobutton", "Scale", "Scrollbar"]
