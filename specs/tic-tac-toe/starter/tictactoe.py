"""A tic-tac-toe board. Press X or O to choose a player, and click a square to mark it.

The squares are named:

    NorthWest  North   NorthEast
    West       Center  East
    SouthWest  South   SouthEast
"""

from turtle import *


def point_to_square(x, y):
    """Return the name of the square that holds the point (x, y)."""


def square_to_point(square):
    """Return the centre of the named square, as a tuple (x, y)."""


def drawX(square):
    """Draw a large X in the middle of the named square."""


def drawO(square):
    """Draw a large O in the middle of the named square."""


def mouseclick(x, y):
    """Put the current player's mark in the square that was clicked."""


def turnX():
    """Give the move to X. Say so in the title, and set the cursor to "X_cursor"."""


def turnO():
    """Give the move to O. Say so in the title, and set the cursor to "circle"."""


# Draw the grid here, then register the three callbacks and listen for keys.

mainloop()
